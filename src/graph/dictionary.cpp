#include "freshet/graph/dictionary.hpp"

#include "freshet/runtime/groups.hpp"
#include "freshet/runtime/pipeline.hpp"
#include "graph/hashed_ids.hpp"
#include "graph/id_pages.hpp"
#include "graph/interning.hpp"

namespace freshet {

Dictionary::Dictionary()
    : pages_(std::make_unique<IdPages>()),
      hashed_(std::make_unique<HashedIds>()),
      interning_(std::make_unique<Interning>(*this)) {}

Dictionary::~Dictionary() = default;

void Dictionary::intern(std::span<const RowSlice> rows, std::span<Edge> edges, Buffer<Vertex>& arrived) {
  interning_->run(rows, edges, arrived);
}

void Dictionary::follow_pages() {
  bound_ = pages_->bound();
  alive_.grow(bound_);
}

bool Dictionary::retire(Vertex v) {
  if (!alive_.release(v)) return false;
  std::atomic_ref(size_).fetch_sub(1, std::memory_order_relaxed);
  return true;
}

void Dictionary::forget(std::span<const Vertex> retired) {
  Buffer<Vertex> shared;
  for (const Vertex v : retired) {
    if (pages_->is_shared(v)) {
      shared.push_back(v);
      pages_->return_shared(v);
    } else if (alive_.word(v) == 0) {
      pages_->close(v);
    }
  }
  if (!shared.empty()) hashed_->erase(shared);
}

void Dictionary::renumber(std::span<const Vertex> order, Buffer<Vertex>& arrived) {
  std::vector<Rows> rows(divide_up(order.size(), kLightGrain));
  std::vector<RowSlice> slices(rows.size());
  run_tasks(rows.size(), [&](std::size_t i) {
    rows[i].sources = rows[i].targets =
        column(order.subspan(i * kLightGrain, std::min(kLightGrain, order.size() - i * kLightGrain)));
    slices[i] = {&rows[i], 0, rows[i].size()};
  });
  pages_ = std::make_unique<IdPages>();
  hashed_ = std::make_unique<HashedIds>();
  alive_ = {};
  size_ = 0;
  opens_pages_ = false;
  Buffer<Edge> edges(order.size());
  arrived.clear();
  intern(slices, edges, arrived);  // hashed ids are numbered by first mention
  interning_ = std::make_unique<Interning>(*this);
}

Vertex Dictionary::find(Id id) const {
  Vertex v = IdPages::pageable(id) ? pages_->vertex(id.word()) : kNoVertex;
  if (v != kNoVertex && alive_[v]) return v;
  v = hashed_->size() == 0 ? kNoVertex : hashed_->find(id);
  if (v != kNoVertex && alive_[v]) return v;
  const Id named = id.resolved();
  return named.type() == id.type() ? kNoVertex : find(named);
}

Id Dictionary::operator[](Vertex v) const {
  return pages_->is_shared(v) ? hashed_->id(v) : Id(pages_->id(v));
}

bool Dictionary::less(Vertex a, Vertex b) const {
  if (pages_->is_shared(a) || pages_->is_shared(b)) return (*this)[a] < (*this)[b];
  return pages_->id(a) < pages_->id(b);
}

IdColumn Dictionary::column(std::span<const Vertex> vertices) const {
  IdColumn ids;
  ids.words.reserve(vertices.size());
  for_each_id(vertices, [&](std::size_t, Id id) { ids.push_back(id); });
  return ids;
}

void Dictionary::for_each_id(std::span<const Vertex> vertices,
                             FunctionRef<void(std::size_t, Id)> visit) const {
  const auto body = [&](std::size_t i) { visit(i, (*this)[vertices[i]]); };
  if (hashed_->size() == 0)
    return pipeline(
        0, vertices.size(), [](std::size_t) {}, body);
  pipeline(
      0, vertices.size(), [&](std::size_t i) { hashed_->prefetch_key(vertices[i]); },
      [&](std::size_t i) {
        if (pages_->is_shared(vertices[i])) hashed_->prefetch_text(vertices[i]);
      },
      body);
}

Buffer<Vertex> Dictionary::sorted() const {
  Buffer<Vertex> order;
  if (hashed_->size() == 0) {  // a page is in order already, so sorting the pages is enough
    Buffer<Vertex> pages;
    parallel_collect(bound_ / kPageSize, kLightGrain, pages,
                     [&](std::size_t begin, std::size_t end, auto& found) {
                       for (auto first = static_cast<Vertex>(begin * kPageSize); first < end * kPageSize;
                            first += kPageSize) {
                         if (alive_.word(first) != 0) found.push_back(first);
                       }
                     });
    parallel_sort(pages, [&](Vertex a, Vertex b) { return pages_->id(a) < pages_->id(b); });
    parallel_collect(
        pages.size(), kLightGrain / kPageSize, order, [&](std::size_t begin, std::size_t end, auto& found) {
          for (std::size_t i = begin; i < end; ++i)
            alive_.for_each(pages[i], pages[i] + kPageSize, [&](Vertex v) { found.push_back(v); });
        });
    return order;
  }
  collect_vertex_ranges(bound_, order, [&](Vertex begin, Vertex end, auto& found) {
    alive_.for_each(begin, end, [&](Vertex v) { found.push_back(v); });
  });
  sort(order);
  return order;
}

}  // namespace freshet
