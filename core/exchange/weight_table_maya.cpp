#include <QXmlStreamReader>
#include <QXmlStreamWriter>

#include "core/base/error.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/exchange/weight_table.h"

namespace sinew {
namespace {

void start(QXmlStreamWriter& xml, const char* element,
           std::initializer_list<std::pair<const char*, std::string>> attributes) {
    xml.writeStartElement(element);
    for (const auto& [name, value] : attributes) xml.writeAttribute(name, QString::fromStdString(value));
}

void writePoint(QXmlStreamWriter& xml, size_t index, const std::string& value) {
    start(xml, "point", {{"index", std::to_string(index)}, {"value", value}});
    xml.writeEndElement();
}

void writePart(QXmlStreamWriter& xml, const WeightTable& table, size_t index) {
    const WeightTable::Part& part = table.parts[index];
    const std::string shape = part.name + "Shape";
    start(xml, "shape",
          {{"name", shape},
           {"group", "0"},
           {"stride", "3"},
           {"size", std::to_string(part.positions.size())},
           {"max", std::to_string(part.positions.size() - 1)}});
    for (size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
        const glm::vec3 at = part.positions[vertex];
        writePoint(xml, vertex, " " + fixedText(at.x, 6) + " " + fixedText(at.y, 6) + " " + fixedText(at.z, 6));
    }
    xml.writeEndElement();

    std::map<uint32_t, std::vector<WeightTable::Entry>> byBone;
    for (const WeightTable::Entry& entry : part.entries) byBone[entry.bone].push_back(entry);
    size_t layer = 0;
    for (const auto& [bone, entries] : byBone) {
        start(xml, "weights",
              {{"deformer", "skinCluster" + std::to_string(index + 1)},
               {"source", table.bones[bone]},
               {"shape", shape},
               {"layer", std::to_string(layer++)},
               {"defaultValue", "0.000"},
               {"size", std::to_string(entries.size())},
               {"max", std::to_string(entries.back().vertex)}});
        for (const WeightTable::Entry& entry : entries) writePoint(xml, entry.vertex, fixedText(entry.weight, 9));
        xml.writeEndElement();
    }
}

}  // namespace

std::string tableToMayaXml(const WeightTable& table) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(2);
    xml.writeStartDocument();
    xml.writeStartElement("deformerWeight");
    start(xml, "headerInfo", {{"fileName", ""}, {"worldMatrix", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 "}});
    xml.writeEndElement();
    for (size_t part = 0; part < table.parts.size(); ++part) writePart(xml, table, part);
    xml.writeEndDocument();
    return bytes.toStdString();
}

WeightTable tableFromMayaXml(const std::string& bytes) {
    QXmlStreamReader xml(QByteArray::fromStdString(bytes));
    const auto attribute = [&](const char* name) {
        return xml.attributes().value(QLatin1String(name)).toString().toStdString();
    };
    WeightTableBuilder builder;
    builder.table.namesShapes = true;
    try {
        if (!xml.readNextStartElement() || xml.name() != u"deformerWeight")
            throw Error(phrase("it is not Maya's deformerWeights XML"));
        while (xml.readNextStartElement()) {
            if (xml.name() == u"shape") {
                const double size = parseNumber(attribute("size")).value_or(-1);
                if (size >= 0 && size < 1e9) builder.part(attribute("name")).vertexCount = size_t(size);
                WeightTable::Part& part = builder.part(attribute("name"));
                for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
                    const QStringList numbers = xml.attributes().value("value").toString().simplified().split(' ');
                    if (numbers.size() == 3 && parseNumber(attribute("index")) == double(part.positions.size()))
                        part.positions.emplace_back(numbers[0].toFloat(), numbers[1].toFloat(), numbers[2].toFloat());
                }
                if (part.positions.size() != part.vertexCount) part.positions.clear();
                continue;
            }
            if (xml.name() != u"weights") {
                xml.skipCurrentElement();
                continue;
            }
            const std::string mesh = attribute("shape");
            const std::string bone = attribute("source");
            const double unlisted = parseNumber(attribute("defaultValue")).value_or(0);
            std::vector<bool> listed(unlisted > 0 ? std::min(builder.part(mesh).vertexCount.value_or(0), bytes.size())
                                                  : 0);
            for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
                builder.add(mesh, bone, parseNumber(attribute("index")), parseNumber(attribute("value")));
                if (const uint32_t vertex = builder.part(mesh).entries.back().vertex; vertex < listed.size())
                    listed[vertex] = true;
            }
            for (size_t vertex = 0; vertex < listed.size(); ++vertex) {
                if (!listed[vertex]) builder.add(mesh, bone, double(vertex), unlisted);
            }
        }
        if (xml.hasError()) throw Error(xml.errorString().toStdString());
    } catch (const Error& error) {
        throw Error(phrase("line %1: %2", std::to_string(xml.lineNumber()), error.what()));
    }
    return std::move(builder.table);
}

}  // namespace sinew
