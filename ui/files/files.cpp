#include "ui/files/files.h"

#include <QDir>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>
#include <QStandardPaths>
#include <ranges>

#include "core/session/table.h"
#include "core/storage/side_file_codec.h"
#include "core/storage/staged_file.h"
#include "ui/session/job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {
namespace {

/// The sample lives inside the program, so it has no place to be saved to.
constexpr const char* kSamplePath = ":/sample.glb";

OpenedModel openOrSample(const QString& path, Progress& progress) {
    if (path != kSamplePath) return orThrow(openModel(pathOf(path), progress));
    QFile sample(path);
    return {orThrow(readModel(sample.open(QIODevice::ReadOnly) ? sample.readAll().toStdString() : "", "sample.glb")),
            {}};
}

QString lastFolder() {
    return QSettings()
        .value("files/folder", QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation))
        .toString();
}

Result<std::vector<OpenedModel>> readModels(const QString& title, const QStringList& paths) {
    return attempt("", [&] {
        const auto models = std::make_shared<std::vector<OpenedModel>>();
        runOrAbandon(title, [models, paths](Progress& progress) {
            for (const QString& path : paths) models->push_back(openOrSample(path, progress));
        });
        return std::move(*models);
    });
}

}  // namespace

Files::Files(Editor& editor, QWidget* window) : editor_(editor), window_(window), recovery_(editor) {}

void Files::addCommands(Actions& actions, QMenu& menu) {
    menu.addAction(
        actions.add({"file.open", tr("Open…"), tr("Open an FBX, glTF, GLB or VRM character"), "Ctrl+O", {}, false},
                    [this] { chooseAndOpen(); }));
    menu.addAction(actions.add(
        {"file.add-to-scene", tr("Add to Scene…"),
         tr("Show more files with this one, such as its garments, all posed by one skeleton"), "Ctrl+Shift+O"},
        [this] {
            for (const QString& path : askForModels(tr("Add to Scene"), true)) addToScene(path);
        }));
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
    menu.addAction(actions.add(
        {"file.recover", tr("Recover Work…"), tr("Open or discard unsaved work that Sinew has kept"), {}, {}, false},
        [this] {
            if (keptWorkIn(Recovery::folder()).empty()) showError(window_, tr("Sinew has no unsaved work to offer."));
            offerRecovery(true);
        }));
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

std::vector<std::string> Files::modelPaths() const {
    return {std::from_range, paths_ | std::views::transform(&QString::toStdString)};
}

void Files::setPaths(QStringList paths) {
    constexpr qsizetype kMaxRecent = 10;
    for (QString& path : paths) path = path == kSamplePath ? path : QFileInfo(path).absoluteFilePath();
    paths_ = paths;
    recovery_.setModelPaths(modelPaths());
    paths.removeAll(kSamplePath);
    if (!paths.isEmpty()) {
        QSettings().setValue("files/folder", QFileInfo(paths.back()).path());
        paths += recent();
        paths.removeDuplicates();
        QSettings().setValue("files/recent", paths.mid(0, kMaxRecent));
    }
    Q_EMIT pathChanged();
}

void Files::showNotes(const QString& heading, const std::vector<std::string>& notes) {
    editor_.say(heading);
    constexpr qsizetype kMaxShown = 8;
    if (!notes.empty()) editor_.warn(qt(notes).mid(0, kMaxShown).join('\n'));
}

bool Files::load(const QStringList& paths, const std::function<Work()>& work) {
    editor_.interrupt();
    const QString& path = paths.front();
    const QString name = QFileInfo(path).fileName();
    Carried carried;
    const QString title = tr("Opening %1").arg(name);
    auto session = readModels(title, paths).and_then([&](std::vector<OpenedModel>&& models) {
        return runJob(title, [&](Progress&) {
            return attempt("", [&] {
                auto opened = std::make_unique<Session>(std::move(models));
                if (work)
                    carried = orThrow(opened->restore(tr("Unsaved Edits").toStdString(), work(), Recovery::folder()));
                return opened;
            });
        });
    });
    if (!session) {
        showError(window_, qt(session.error()));
        return false;
    }
    editor_.open(std::move(*session));
    setPaths(paths);

    std::vector<std::string> notes = carried.notes;
    if (!carried.whole)
        notes.insert(notes.begin(), tr("The work as it was is kept under File > Recover Work.").toStdString());
    if (!carried.summary.empty()) notes.insert(notes.begin(), carried.summary);
    if (path != kSamplePath && !QFileInfo(path).isWritable())
        notes.push_back(tr("The file is read-only, so edits will need Save As.").toStdString());
    if (editor_.state().skeleton->bones.empty())
        notes.push_back(tr("It has no skeleton. Give it its body's with Weights > Fit and Transfer from File, or add "
                           "the body with File > Add to Scene.")
                            .toStdString());
    notes.append_range(editor_.session().notes());
    showNotes(tr("Opened %1: %L2 vertices, %L3 bones")
                  .arg(name)
                  .arg(editor_.state().weights.size())
                  .arg(editor_.state().rules.bones.size()),
              notes);
    return true;
}

bool Files::addToScene(const QString& path) {
    editor_.interrupt();
    const QString name = QFileInfo(path).fileName();
    const QString title = tr("Adding %1").arg(name);
    auto scene = readModels(title, {path}).and_then([&](std::vector<OpenedModel>&& added) {
        return runJob(title, [&](Progress&) {
            return attempt(tr("Cannot add %1: ").arg(name).toStdString(), [&] {
                return editor_.session().with(std::move(added.front()), tr("Earlier Edits").toStdString());
            });
        });
    });
    if (!scene) {
        showError(window_, qt(scene.error()));
        return false;
    }
    editor_.open(std::move(*scene));
    setPaths(paths_ + QStringList{path});
    // It may be another outfit, and is the one to be seen.
    const State& state = editor_.state();
    std::vector<bool> shown = state.shownMeshes();
    const auto first = std::ranges::find(state.rig->fileOfMesh, uint32_t(paths_.size() - 1));
    state.assembly->switchToMesh(shown, MeshId(first - state.rig->fileOfMesh.begin()));
    editor_.show(shown);
    showNotes(tr("Added %1 to the scene").arg(name), editor_.session().notes());
    return true;
}

bool Files::reloadKeepingEdits() { return load(QStringList(paths_), editor_.session().unsavedWork(modelPaths())); }

bool Files::open(const QString& path) { return mayDiscard() && load({path}); }

void Files::openSample() { open(kSamplePath); }

QStringList Files::askForModels(const QString& title, bool several) {
    QFileDialog dialog(window_, title, lastFolder(),
                       tr("Characters and garments (*.fbx *.glb *.gltf *.vrm *.dae *.obj *.FBX *.GLB *.GLTF *.VRM "
                          "*.DAE *.OBJ);;All files (*)"));
    dialog.setFileMode(several ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles() : QStringList();
}

void Files::chooseAndOpen() {
    for (const QString& path : askForModels(tr("Open"), false)) open(path);
}

bool Files::mayDiscard() {
    editor_.interrupt();
    if (!editor_.isOpen()) return true;
    const QString name = paths_.size() > 1 ? tr("the scene") : QFileInfo(path()).fileName();
    const bool lost = !editor_.document().isModified() && editor_.session().hasLostSavedEdits();
    if (!lost && !editor_.document().isModified()) return true;
    const int answer =
        ask(window_, tr("Save the changes to %1?").arg(name),
            lost ? tr("You saved them, but another program has changed or removed the file since.") : QString(),
            {tr("Save"), tr("Don't Save"), tr("Cancel")});
    return answer == 0 ? save() : answer == 1;
}

bool Files::mayClose() {
    if (!mayDiscard()) return false;
    recovery_.discard();
    return true;
}

bool Files::save() {
    editor_.interrupt();
    const Session& session = editor_.session();
    QStringList written;
    for (size_t file = 0; file < session.fileCount(); ++file) {
        const QString path = paths_[qsizetype(file)];
        if (session.fileCount() > 1 && !session.needsSaving(file)) continue;
        if (!(path == kSamplePath || !session.origin(file).canSave(pathOf(path)) ? saveFileAs(file)
                                                                                 : saveTo(path, file)))
            return false;
        written << QFileInfo(paths_[qsizetype(file)]).fileName();
    }
    if (paths_.size() > 1 && written.isEmpty()) return saveTo(path());
    if (written.size() > 1) editor_.say(tr("Saved %1").arg(written.join(", ")));
    return true;
}

QString Files::askSavePath(const QString& title, const QString& suffix, size_t file) {
    editor_.interrupt();
    QFileDialog dialog(
        window_, title,
        QDir(lastFolder()).filePath(QFileInfo(paths_[qsizetype(file)]).completeBaseName() + "." + suffix),
        "*." + suffix);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

bool Files::saveFileAs(size_t file) {
    const QFileInfo now(paths_[qsizetype(file)]);
    const bool keepsFormat = editor_.session().origin(file).source != nullptr;
    const QString path = askSavePath((keepsFormat ? tr("Save %1 As") : tr("Save %1 as a GLB")).arg(now.fileName()),
                                     keepsFormat ? now.suffix() : "glb", file);
    return !path.isEmpty() && saveTo(path, file);
}

bool Files::saveAs() {
    std::vector<size_t> files(std::from_range, std::views::iota(0UZ, editor_.session().fileCount()));
    // Of a scene, those that have changed, if any has.
    if (editor_.document().isModified())
        std::erase_if(files, [&](size_t file) { return !editor_.session().isModified(file); });
    return std::ranges::all_of(files, [&](size_t file) { return saveFileAs(file); });
}

bool Files::saveTo(const QString& path, size_t file) {
    editor_.interrupt();
    Session& session = editor_.session();
    const QString name = QFileInfo(path).fileName();
    const auto saveIf = [&](IfSuperseded ifSuperseded) {
        return session.save(pathOf(path), ifSuperseded, std::bind_front(runWithProgress, tr("Saving %1").arg(name)),
                            file);
    };
    Result<Saved> saved = saveIf(IfSuperseded::Refuse);
    if (!saved && session.disk(file).isAt(pathOf(path)) && session.disk(file).isSuperseded()) {
        const int answer = ask(window_, tr("Another program has changed %1 since it was opened.").arg(name),
                               tr("Reloading takes that program's changes and puts your edits on top, ready to save. "
                                  "Overwriting loses its changes."),
                               {tr("Reload and Keep Edits"), tr("Overwrite"), tr("Cancel")});
        if (answer == 0) reloadKeepingEdits();
        if (answer != 1) return false;
        saved = saveIf(IfSuperseded::Overwrite);
    }
    if (!saved) {
        showError(window_, qt(saved.error()));
        return false;
    }
    QStringList paths = paths_;
    paths[qsizetype(file)] = path;
    setPaths(paths);
    showNotes(saved->wroteAnything ? tr("Saved %1: new weights on %L2 vertices").arg(name).arg(saved->changedVertices)
                                   : tr("%1 has all of this already").arg(name),
              saved->notes);
    return true;
}

bool Files::exportTo(const QString& path) {
    const QString name = QFileInfo(path).fileName();
    if (std::ranges::any_of(paths_, [&](const QString& open) { return QFileInfo(path) == QFileInfo(open); })) {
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

bool Files::recover(const KeptWork& kept) {
    QStringList paths = qt(kept.models);
    for (QString& path : paths) {
        if (!QFileInfo::exists(path))
            path = askForModels(tr("%1 has moved. Choose the model to put the work on").arg(QFileInfo(path).fileName()),
                                false)
                       .value(0);
        if (path.isEmpty()) return false;
    }
    if (!mayDiscard() || !load(paths, [&] { return decodeWork(readTextFile(kept.file)); })) return false;
    // Work that does not fit exactly has been set aside anew.
    if (recovery_.flush()) QFile::remove(kept.file);
    return true;
}

bool Files::offerRecovery(bool setAsideToo) {
    for (const KeptWork& kept : keptWorkIn(Recovery::folder())) {
        if (kept.isSetAside && !setAsideToo) continue;
        const QString name = QFileInfo(qt(kept.models.front())).fileName();
        const int answer =
            ask(window_,
                kept.isSetAside ? tr("Sinew kept your work on %1 as it was before the model changed.").arg(name)
                                : tr("Sinew stopped with unsaved work on %1.").arg(name),
                tr("It is from %1. Recovering opens it with those edits, and writes nothing until you save.")
                    .arg(QLocale().toString(QFileInfo(kept.file).lastModified(), QLocale::ShortFormat)),
                {tr("Recover"), tr("Discard"), tr("Ask Next Time")});
        if (answer == 1) QFile::remove(kept.file);
        if (answer == 0 && recover(kept)) return true;
    }
    return false;
}

}  // namespace sinew
