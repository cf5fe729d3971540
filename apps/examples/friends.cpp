// Follows components and PageRank while a small graph changes.

#include <freshet/freshet.hpp>
#include <iostream>

int main() try {
  freshet::Session graph;
  const auto wcc = graph.follow<freshet::Wcc>();
  const auto rank = graph.follow<freshet::PageRank>({.tolerance = 1e-4});
  const freshet::Changes& regrouped = graph.watch(wcc);

  graph.apply(freshet::Rows().add("alice", "bob").add("bob", "carol").add("dave", "carol"));
  std::cout << "dave is with " << wcc["dave"].to_string() << ", and carol ranks " << rank["carol"] << '\n';

  graph.apply(freshet::Rows().remove("bob", "carol").add("erin", "dave"));
  std::cout << "now there are " << wcc->components() << " components" << std::endl;

  const auto out = freshet::open_sink("-", freshet::Output::Mode::kLog);
  regrouped.write(*out);
  out->close();
  rank.write("-", {.top = 2});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
