#include "core/formats/texture_file.h"

#include "core/storage/staged_file.h"
#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Textures, AreFoundInAMovedFolderInAnyCaseAndFormat) {
    const TemporaryFolder folder;
    for (const char* name : {"models/maps/skin", "Textures", "private"})
        std::filesystem::create_directories(folder / name);
    for (const char* name :
         {"models/maps/skin/FACE.png", "models/maps/skin/face.jpg", "Textures/hair.webp", "private/eyes.png"})
        writeFile(folder / name, name);
    const TextureFinder finder(folder / "models");
    EXPECT_EQ(finder.find(R"(C:\Art\hero\Face.png)"), "models/maps/skin/FACE.png");
    EXPECT_EQ(finder.find("sourceimages/hair.psd"), "Textures/hair.webp");
    EXPECT_EQ(finder.find("eyes.png"), "");
    EXPECT_EQ(finder.find("C:/Cr\xE9\xE9/Face.png"), "models/maps/skin/FACE.png") << "from a folder named in Latin-1";
}

}  // namespace
}  // namespace sinew::testing
