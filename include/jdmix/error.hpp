#pragma once

#include <stdexcept>

namespace jdmix {

/// The base of everything that the library throws on purpose. `what()` is written for the end user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The input or the settings are wrong, or past a stated limit.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The disk, the memory or the GPU failed us.
class MachineError : public Error {
 public:
  using Error::Error;
};

/// The caller asked for a stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("stopped on request") {}
};

}  // namespace jdmix
