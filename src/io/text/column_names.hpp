// What the names in a header say about their columns. Names are compared by whole words, in any case.
#pragma once

#include <optional>

#include "io/text/row_splitter.hpp"

namespace jdmix {

/// The columns of an edge's two ends, from 0.
struct EndColumns {
  usize source = 0;
  usize target = 1;

  friend bool operator==(const EndColumns&, const EndColumns&) = default;
};

/// The two columns that a header calls the ends, such as "Source" and "Target", "from_id" and "to_id", or "node1"
/// and "node2". Nothing if several pairs have a claim.
std::optional<EndColumns> named_ends(const OwnedRow& names);

/// Whether two of the names are the ends of a direction, such as "from" and "to", which vertices seldom are.
bool names_a_direction(const OwnedRow& names);

/// Whether two names differ only in a pair of words, as "V1" and "V2", or "Gene A" and "Gene B", do.
bool are_paired(std::string_view first, std::string_view second);

/// Whether two names differ at most in a last number or letter, as "V1" and "V17" do.
bool are_of_one_series(std::string_view first, std::string_view second);

/// Such as "id", "person" or "Gene name".
bool names_vertices(std::string_view name);
/// Such as "site_id".
bool names_ids(std::string_view name);
/// Such as "weight" or "Freq".
bool names_weights(std::string_view name);
/// Such as "Total", for a row or a column.
bool names_total(std::string_view name);
/// Such as "year" or "Edge type": neither a vertex nor a weight.
bool names_other_attribute(std::string_view name);

}  // namespace jdmix
