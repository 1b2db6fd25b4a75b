// NumPy's .npy format, version 1.0, for little-endian arrays in C order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/types.hpp"

namespace jdmix {

/// `type` is such as "<u2". The length is a multiple of 64, which aligns the data.
std::string npy_header(std::string_view type, const std::vector<u64>& shape);

/// The data of a file that must hold exactly this array. Otherwise throws `InputError` with what is wrong.
std::string_view npy_data(std::string_view file, std::string_view type, const std::vector<u64>& shape);

}  // namespace jdmix
