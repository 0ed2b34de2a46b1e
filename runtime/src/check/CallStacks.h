// Where host code is. Taking a stack is cheap, and its lines are looked up only for a finding.
#pragma once

#include <unwarp/check.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace unwarp::check {

/// Innermost first. Equal stacks are one object, which lasts as long as the process.
using CallStack = std::vector<uintptr_t>;

/// Null in a kernel.
const CallStack *currentStack();

/// The user's own lines in it, innermost first. Without debugging information, a function's name
/// stands for the file, and the line is 0.
std::vector<Site> userLines(const CallStack *Stack);

/// The files under this directory are not the user's.
void addLibraryDirectory(std::string_view Directory);

/// A copy that outlasts the library that the text is in.
const char *intern(std::string_view Text);

} // namespace unwarp::check
