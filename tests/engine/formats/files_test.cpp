#include "engine/system/files.hpp"

#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/formats/npy.hpp"
#include "engine/text/limits.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Files, ASaveThatRunsOutOfRoomLeavesTheOldFileWhole) {
  const Folder folder;
  const std::string path = folder.write("run.json", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = error_of([&] { write_file(path, std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_THAT(error, HasSubstr("run.json': File too large"));
  EXPECT_EQ(folder.read("run.json"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("run.json"));
  EXPECT_THAT(error_of([] { write_file("/dev/full", "x"); }), HasSubstr("No space left"));
}

TEST(Files, AReadOnlyFolderIsReported) {
  const Folder folder;
  const std::string path = folder.write("run.json", "old");
  fs::permissions(path, fs::perms::all);
  fs::permissions(folder / "", static_cast<fs::perms>(0555));
  const uid_t user = geteuid();
  ASSERT_EQ(seteuid(user == 0 ? 65534 : user), 0);  // root may write anywhere
  const std::string error = error_of([&] { write_file(path, "new"); });
  ASSERT_EQ(seteuid(user), 0);
  EXPECT_THAT(error, HasSubstr("Permission denied"));
  EXPECT_EQ(folder.read("run.json"), "old");
}

TEST(Files, ASaveKeepsLinksAndPermissions) {
  const Folder folder;
  fs::permissions(folder.write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(folder.read("real"), "new");
  EXPECT_EQ(fs::status(folder / "real").permissions(), static_cast<fs::perms>(0600));
  EXPECT_THAT(folder.names(), ElementsAre("link", "real"));
}

TEST(Files, Utf16OfEitherByteOrderBecomesUtf8) {
  const Folder folder;
  EXPECT_EQ(read_text_file(folder.write("little", "\xff\xfe\xac\x20\x3d\xd8\x01\xde")), "€😁");
  EXPECT_EQ(read_text_file(folder.write("big", "\xfe\xff\x20\xac\xd8\x3d\xde\x01")), "€😁");
  EXPECT_THAT(error_of([&] { read_text_file(folder.write("bad", "\xff\xfe\x01\xde\x01\xde")); }),
              HasSubstr("as UTF-16"));
}

TEST(Files, WhatCannotBeReadIsNamed) {
  const Folder folder;
  fs::resize_file(folder.write("huge", ""), max_file_bytes + 1);
  EXPECT_THAT(error_of([&] { read_text_file(folder / "huge"); }), HasSubstr("up to 512 MiB"));
  EXPECT_THAT(error_of([&] { read_text_file(folder / "none"); }), HasSubstr("none': No such file"));
  EXPECT_THAT(error_of([&] { read_text_file(folder / ""); }), HasSubstr("Is a directory"));
}

std::vector<int32_t> elements_of(const std::string& bytes) {
  const Folder folder;
  const NpyFile file(folder.write("a.npy", bytes));
  std::vector<int32_t> elements(file.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    file.read(i, reinterpret_cast<std::byte*>(&elements[i]));
  }
  return elements;
}

TEST(Npy, AnyShapeOrderOrByteOrderReadsAsNumPyRavelsIt) {
  const std::string data = bytes_of<int32_t>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  EXPECT_THAT(elements_of(npy_bytes("'<i4'", "(2, 3)", false, data)),
              ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(elements_of(npy_bytes("'<i4'", "(2, 3, 2)", true, data)),
              ElementsAre(0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11));
  EXPECT_THAT(elements_of(npy_bytes("'>i4'", "(2L,)", false, data)), ElementsAre(0, 1 << 24));
  EXPECT_THAT(elements_of(npy_bytes("'<i4'", "()", false, data)), ElementsAre(0));
  EXPECT_THAT(elements_of(npy_bytes("'<i4'", "(3, 0)", true, "")), ElementsAre());
}

TEST(Npy, SaysWhatIsWrongWithIt) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"", "it is empty"},
      {"1,2,3\n", "not a NumPy .npy file"},
      {"PK\x03\x04", ".npz archive"},
      {npy_bytes("'<i4'", "(3,)", false, "").substr(0, 40), "cut short inside its header"},
      {npy_bytes("'<i4'", "(3,)", false, "12345678"), "3 elements need 12 bytes, and it holds 8"},
      {npy_bytes("'<c8'", "(1,)", false, "12345678"), "dtype '<c8' is not supported"},
      {npy_bytes("[('a', '<i4')]", "(1,)", false, "1234"), "dtype 'structured'"},
      {npy_bytes("'<i4'", "(4294967296, 4294967296)", false, ""), "impossible extent"},
      {npy_bytes("'<i4'", "(-1,)", false, ""), "impossible extent"}};
  for (const auto& file : files) {
    EXPECT_THAT(error_of([&] { elements_of(file.first); }), HasSubstr(file.second));
  }
}

TEST(Npy, GivesASweepItsTypeAndLength) {
  const Folder folder;
  Sweep sweep =
      sweep_of("input=" + folder.write("a.npy", npy_bytes("'|u1'", "(3,)", false, "abc")));
  resolve_input_file(sweep);
  EXPECT_THAT(sweep.types, ElementsAre(Type::u8));
  EXPECT_THAT(sweep.sizes, ElementsAre(3));
  sweep.types = {Type::f32};
  EXPECT_THAT(error_of([&] { resolve_input_file(sweep); }), HasSubstr("holds u8"));
}

}  // namespace
}  // namespace wf::test
