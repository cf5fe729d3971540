#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/layout.hpp"

namespace freshet::io {

using Names = std::span<const std::string>;

/// What `--columns` says.
class ColumnChoice {
 public:
  using Role = std::size_t Roles::*;

  /// Throws for a malformed `specification`.
  explicit ColumnChoice(std::string_view specification);

  bool uses_names() const;
  /// Whether the source or the target is chosen by its position.
  bool places_ids() const;
  /// Whether `role` is `none`.
  bool turns_off(Role role) const;
  /// Forgets the choices by name, which are not meant for an input without a header.
  void drop_names();
  /// Whether `row` holds a name that was chosen.
  bool named_in(Names row) const;
  /// Whether the user has settled `role`, if only by saying that it is `none`.
  bool settles(Role role) const;
  /// The part that a column of this name would play, or null.
  Role role_of(const std::string& name, bool vertex_list) const;
  /// Settles `role` as `none`.
  void turn_off(Role role);
  /// Adds to `keys` the names that are chosen for other roles than the ids', which the first rows may lack.
  void add_further_names(std::vector<std::string>& keys) const;
  /// What would make this choice again.
  std::string specification() const;
  /// The chosen roles, then those that the usual names in `header` give. Throws for a missing column.
  Roles roles(Names header, bool vertex_list, const std::string& file) const;

 private:
  struct Choice {
    Role role;
    std::string column;
  };
  std::vector<Choice> choices_;
};

/// The roles that the usual header names in `row` give.
Roles usual_roles(Names row, bool vertex_list);

/// Gives the ids that have no column yet the first ones that are free.
void fill_in_ids(Roles& roles, bool vertex_list);

/// Whether `cell` is a usual name for a column of labels, such as `class`.
bool names_labels(std::string_view cell);

/// Whether `cell` is a word, such as `payer` or `user_id`, that is likelier a column's name than a vertex's.
bool sounds_like_column(std::string_view cell);

}  // namespace freshet::io
