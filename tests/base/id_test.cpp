#include "freshet/base/id.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "freshet/base/error.hpp"
#include "freshet/base/rows.hpp"

namespace freshet {
namespace {

TEST(Id, ComesBackAsWrittenAndSortsIntegersBeforeText) {
  const std::vector<std::string> ascending{"-9223372036854775808",
                                           "-5",
                                           "0",
                                           "7",
                                           "10",
                                           "9223372036854775808",
                                           "18446744073709551615",
                                           "",
                                           "+7",
                                           "-",
                                           "-0",
                                           "-9223372036854775809",
                                           "007",
                                           "18446744073709551616",
                                           "7 ",
                                           "7.0",
                                           "a",
                                           "\xc3\xa9"};
  IdColumn column;
  for (const std::string& spelling : ascending) column.push_back(spelling);
  for (std::size_t i = 0; i < ascending.size(); ++i) {
    EXPECT_EQ(column[i].to_string(), ascending[i]);
    EXPECT_EQ(column[i].is_text(), i >= 7) << ascending[i];
    EXPECT_TRUE(i == 0 || column[i - 1] < column[i]) << ascending[i];
  }
}

TEST(Id, ANumberEqualsItsSpelling) {
  EXPECT_EQ(Id(7), Id("7"));
  EXPECT_EQ(Id(-7), Id("-7"));
  EXPECT_NE(Id(-1), Id(~std::uint64_t{0}));
}

TEST(Rows, StayWholeWhenAnIdIsTooLong) {
  Rows rows;
  rows.add(1, 2);
  EXPECT_THROW(rows.add("a", std::string(Id::kMaxTextBytes + 1, 'x')), Error);
  rows.remove(3, "b", 0.5);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows.sources[1], Id(3));
  EXPECT_EQ(rows.targets[1], Id("b"));
  EXPECT_EQ(rows.op(0), Op::kAddEdge);
  EXPECT_EQ(rows.op(1), Op::kRemoveEdge);
  EXPECT_TRUE(std::isnan(rows.weight(0)));
  EXPECT_EQ(rows.weight(1), 0.5);
}

}  // namespace
}  // namespace freshet
