#include "ui/files/files.h"

#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>
#include <QStandardPaths>

#include "core/session/table.h"
#include "core/storage/side_file_codec.h"
#include "ui/session/job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

/// The sample lives inside the program, so it has no place to be saved to.
constexpr const char* kSamplePath = ":/sample.glb";

Result<Model> openOrSample(const QString& path, Progress& progress) {
    if (path != kSamplePath) return openModel(pathOf(path), progress);
    QFile sample(path);
    return readModel(sample.open(QIODevice::ReadOnly) ? sample.readAll().toStdString() : "", "sample.glb");
}

QString lastFolder() {
    return QSettings()
        .value("files/folder", QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation))
        .toString();
}

}  // namespace

Files::Files(Editor& editor, QWidget* window) : editor_(editor), window_(window), recovery_(editor) {}

void Files::addCommands(Actions& actions, QMenu& menu) {
    menu.addAction(
        actions.add({"file.open", tr("Open…"), tr("Open an FBX, glTF, GLB or VRM character"), "Ctrl+O", {}, false},
                    [this] { chooseAndOpen(); }));
    QMenu* recentMenu = menu.addMenu(tr("Open Recent"));
    connect(&menu, &QMenu::aboutToShow, this, [this, recentMenu] {
        recentMenu->clear();
        for (const QString& path : recent())
            recentMenu->addAction(plainLabel(QDir::toNativeSeparators(path)), this, [this, path] { open(path); });
        recentMenu->setEnabled(!recentMenu->isEmpty());
    });
    menu.addAction(actions.add({"file.sample",
                                tr("Open the Sample"),
                                tr("A humanoid with a few damaged weights to practise on"),
                                {},
                                {},
                                false},
                               [this] { openSample(); }));
    menu.addSeparator();
    menu.addAction(actions.add(
        {"file.save", tr("Save"), tr("Write the weights into the file; nothing else in it changes"), "Ctrl+S"},
        [this] { save(); }));
    menu.addAction(actions.add(
        {"file.save-as", tr("Save As…"), tr("Write a copy of the file with the new weights"), "Ctrl+Shift+S"},
        [this] { saveAs(); }));
    menu.addSeparator();
    menu.addAction(
        actions.add({"file.convert",
                     tr("Convert to GLB…"),
                     tr("Write a new GLB with only the meshes, skin, morph targets, clips and basic materials"),
                     {}},
                    [this] { exportAs(tr("Convert to GLB"), "glb"); }));
    menu.addAction(
        actions.add({"file.obj", tr("Export Posed OBJ…"), tr("Write the skinned meshes as they are posed now"), {}},
                    [this] { exportAs(tr("Export Posed OBJ"), "obj"); }));
    menu.addAction(actions.add({"file.save-steps",
                                tr("Save Steps…"),
                                tr("Write all edits since opening as a step file, for sinew edit --steps"),
                                {}},
                               [this] { saveSteps(); }));
    menu.addAction(actions.add({"file.run-steps", tr("Run Steps…"), tr("Apply a step file, as one undo step"), {}},
                               [this] { runSteps(); }));
}

QStringList Files::recent() { return QSettings().value("files/recent").toStringList(); }

void Files::setPath(const QString& path, const FileStamp& stamp) {
    constexpr qsizetype kMaxRecent = 10;
    path_ = path == kSamplePath ? path : QFileInfo(path).absoluteFilePath();
    stamp_ = stamp;
    recovery_.setModelPath(path_);
    if (path != kSamplePath) {
        QStringList paths = QStringList{path_} + recent();
        paths.removeDuplicates();
        QSettings().setValue("files/recent", paths.mid(0, kMaxRecent));
        QSettings().setValue("files/folder", QFileInfo(path_).path());
    }
    Q_EMIT pathChanged();
}

void Files::showNotes(const QString& heading, const std::vector<std::string>& notes) {
    editor_.say(heading);
    constexpr qsizetype kMaxShown = 8;
    if (!notes.empty()) editor_.warn(qt(notes).mid(0, kMaxShown).join('\n'));
}

bool Files::load(const QString& path, const std::string& edits) {
    editor_.interrupt();
    const QString name = QFileInfo(path).fileName();
    std::optional<State> edited;
    Result<Model> model = runJob(tr("Opening %1").arg(name), [&](Progress& progress) {
        return attempt("", [&] {
            Model opened = orThrow(openOrSample(path, progress));
            if (edits.empty()) return opened;
            opened.notes.append_range(applyWork(edited.emplace(opened.state), WorkKind::UnsavedEdits, edits));
            edited->weldAlike();
            return opened;
        });
    });
    if (!model) {
        showError(window_, qt(model.error()));
        return false;
    }
    const std::vector<std::string> notes = model->notes;
    editor_.open(std::move(*model));
    if (edited) {
        editor_.begin() = std::move(*edited);
        editor_.commit(tr("Unsaved Edits"));
    }
    setPath(path, editor_.origin().stamp);
    showNotes(tr("Opened %1: %L2 vertices, %L3 bones")
                  .arg(name)
                  .arg(editor_.state().weights.size())
                  .arg(editor_.state().rules.bones.size()),
              notes);
    return true;
}

bool Files::open(const QString& path) { return mayDiscard() && load(path); }

void Files::openSample() { open(kSamplePath); }

void Files::chooseAndOpen() {
    const QString path = QFileDialog::getOpenFileName(
        window_, tr("Open"), lastFolder(),
        tr("Characters (*.fbx *.glb *.gltf *.vrm *.dae *.FBX *.GLB *.GLTF *.VRM *.DAE);;All files (*)"));
    if (!path.isEmpty()) open(path);
}

bool Files::mayDiscard() {
    editor_.interrupt();
    if (!editor_.isOpen() || !editor_.document().isModified()) return true;
    const int answer = ask(window_, tr("Save the changes to %1?").arg(QFileInfo(path_).fileName()), {},
                           {tr("Save"), tr("Don't Save"), tr("Cancel")});
    return answer == 0 ? save() : answer == 1;
}

bool Files::save() { return path_ == kSamplePath || !editor_.origin().source ? saveAs() : saveTo(path_); }

QString Files::askSavePath(const QString& title, const QString& suffix) {
    editor_.interrupt();
    QFileDialog dialog(window_, title, QDir(lastFolder()).filePath(QFileInfo(path_).completeBaseName() + "." + suffix),
                       "*." + suffix);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

bool Files::saveAs() {
    if (editor_.origin().source) {
        const QString path = askSavePath(tr("Save As"), QFileInfo(path_).suffix());
        return !path.isEmpty() && saveTo(path);
    }
    const QString path = askSavePath(tr("This format cannot be saved: convert to GLB"), "glb");
    if (path.isEmpty() || !exportTo(path)) return false;
    editor_.document().markSaved(editor_.state());
    setPath(path_, stamp_);
    return true;
}

bool Files::mayOverwrite(const QString& path) {
    if (QFileInfo(path) != QFileInfo(path_) || !QFileInfo::exists(path) || FileStamp::of(pathOf(path)) == stamp_)
        return true;
    const int answer =
        ask(window_, tr("Another program has changed %1 since it was opened.").arg(QFileInfo(path).fileName()),
            tr("Reloading takes that program's changes and puts your edits on top, ready to save. Overwriting loses "
               "its changes."),
            {tr("Reload and Keep Edits"), tr("Overwrite"), tr("Cancel")});
    if (answer == 0) load(path, recovery_.unsavedEdits());
    return answer == 1;
}

bool Files::saveTo(const QString& path) {
    editor_.interrupt();
    if (!mayOverwrite(path)) return false;
    const State state = editor_.state();
    const QString name = QFileInfo(path).fileName();
    const Result<Saved> saved = runJob(tr("Saving %1").arg(name), [&](Progress& progress) {
        return saveModel(editor_.origin(), state, pathOf(path), progress);
    });
    if (!saved) {
        showError(window_, qt(saved.error()));
        return false;
    }
    editor_.document().markSaved(state);
    setPath(path, FileStamp::of(pathOf(path)));
    showNotes(tr("Saved %1: new weights on %L2 vertices").arg(name).arg(saved->changedVertices), saved->notes);
    return true;
}

bool Files::exportTo(const QString& path) {
    const QString name = QFileInfo(path).fileName();
    if (QFileInfo(path) == QFileInfo(path_)) {
        showError(
            window_,
            tr("A conversion would replace %1 and lose what it does not carry over. Choose another name, or use Save.")
                .arg(name));
        return false;
    }
    const Result<Saved> saved = runJob(tr("Writing %1").arg(name), [&, state = editor_.state()](Progress&) {
        return exportModel(state, pathOf(path));
    });
    saved ? showNotes(tr("Wrote %1").arg(name), saved->notes) : showError(window_, qt(saved.error()));
    return bool(saved);
}

void Files::exportAs(const QString& title, const QString& suffix) {
    if (const QString path = askSavePath(title, suffix); !path.isEmpty()) exportTo(path);
}

void Files::saveSteps() {
    const QString path = askSavePath(tr("Save Steps"), "steps");
    if (path.isEmpty()) return;
    try {
        writeFile(pathOf(path), editor_.document().stepFile());
        editor_.say(tr("Wrote %1").arg(QFileInfo(path).fileName()));
    } catch (const Error& error) {
        showError(window_, tr("Cannot save %1: %2").arg(path, qt(error.what())));
    }
}

void Files::runSteps() {
    const QString path = QFileDialog::getOpenFileName(window_, tr("Run Steps"), lastFolder(),
                                                      tr("Steps (*.steps *.txt);;All files (*)"));
    if (path.isEmpty()) return;
    try {
        std::vector<Step> steps;
        for (auto& [step, place] :
             parseStepFile(readTextFile(pathOf(path)), QFileInfo(path).fileName().toStdString())) {
            if (const Result<> checked = checkStep(step); !checked) throw Error(place + ": " + checked.error());
            steps.push_back(std::move(step));
        }
        editor_.perform(tr("Run Steps"), steps);
    } catch (const Error& error) {
        showError(window_, tr("Cannot run %1: %2").arg(path, qt(error.what())));
    }
}

bool Files::offerRecovery() {
    for (const Recovery::Leftover& leftover : Recovery::leftovers()) {
        const int answer =
            ask(window_, tr("Sinew stopped with unsaved work on %1.").arg(QFileInfo(leftover.modelPath).fileName()),
                tr("It is from %1. Recovering opens it with those edits, and writes nothing until you save.")
                    .arg(QLocale().toString(leftover.written, QLocale::ShortFormat)),
                {tr("Recover"), tr("Discard"), tr("Ask Next Time")});
        const bool recovered = answer == 0 && load(leftover.modelPath, leftover.edits);
        if (recovered) recovery_.finishWriting();
        if (recovered || answer == 1) QFile::remove(leftover.file);
        if (recovered) return true;
    }
    return false;
}

}  // namespace sinew
