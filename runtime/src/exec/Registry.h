// Finds the kernels and variables that translated code has registered.
#pragma once

#include <unwarp/launch.h>

#include <optional>
#include <string_view>
#include <vector>

namespace unwarp {

const Kernel *findKernel(const void *Function);
/// The address that `findKernel` knows the kernel by, or null.
const void *kernelFunction(const Kernel &Described);
/// The variable that holds the byte at `Address`.
std::optional<Variable> findVariable(const void *Address);

/// By `LinkName` or `Name`, within the library that `dlopen` returned, or anywhere if that is null.
const Kernel *findKernelByName(std::string_view Name, void *Library = nullptr);
std::optional<Variable> findVariableByName(std::string_view Name, void *Library = nullptr);
std::vector<const Kernel *> kernelsIn(void *Library);

/// The registry calls these as libraries come and go. Whoever keeps the values defines them.
void variableAdded(const Variable &Added);
void variableRemoved(const void *Address);

/// The size of the largest registered variable so far.
size_t largestVariable();

} // namespace unwarp
