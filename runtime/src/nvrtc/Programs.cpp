// NVRTC's calls.

#include "nvrtc/Outputs.h"
#include "support/HandleTable.h"

#include <algorithm>
#include <array>

using namespace unwarp;

namespace unwarp {

struct RuntimeProgram {
  RuntimeSource Source;
  bool Compiled = false;
  RuntimeBuild Build = {};
};

} // namespace unwarp

namespace {

using ProgramTable = HandleTable<nvrtcProgram, RuntimeProgram>;

/// Any architecture is accepted; these are the ones that programs look for.
constexpr std::array ListedArchitectures = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80};

template <class User> nvrtcResult withProgram(nvrtcProgram Handle, bool InputIsValid, User Use) {
  std::shared_ptr<RuntimeProgram> Found = ProgramTable::find(Handle);
  if (!Found)
    return NVRTC_ERROR_INVALID_PROGRAM;
  return InputIsValid ? Use(*Found) : NVRTC_ERROR_INVALID_INPUT;
}

template <class Target> nvrtcResult getOutput(nvrtcProgram Handle, BuildOutput Output, Target *To) {
  return withProgram(Handle, To, [&](const RuntimeProgram &Found) {
    deliver(Found.Build.*Output, To);
    return NVRTC_SUCCESS;
  });
}

bool allGiven(const char *const *Strings, int Count) {
  return Count == 0 || (Count > 0 && Strings && !std::count(Strings, Strings + Count, nullptr));
}

} // namespace

const char *nvrtcGetErrorString(nvrtcResult Result) {
#define UNWARP_NVRTC_NAME(name) #name,
  constexpr std::array Names = {UNWARP_NVRTC_RESULTS(UNWARP_NVRTC_NAME)};
#undef UNWARP_NVRTC_NAME
  return static_cast<size_t>(Result) < Names.size() ? Names[Result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *Major, int *Minor) {
  if (!Major || !Minor)
    return NVRTC_ERROR_INVALID_INPUT;
  *Major = UNWARP_CUDA_VERSION / 1000;
  *Minor = UNWARP_CUDA_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *Count) {
  if (!Count)
    return NVRTC_ERROR_INVALID_INPUT;
  *Count = ListedArchitectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *Architectures) {
  if (!Architectures)
    return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(ListedArchitectures, Architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *Program, const char *Source, const char *Name,
                               int HeaderCount, const char *const *Headers,
                               const char *const *HeaderNames) {
  if (!Program)
    return NVRTC_ERROR_INVALID_PROGRAM;
  if (!Source || !allGiven(Headers, HeaderCount) || !allGiven(HeaderNames, HeaderCount))
    return NVRTC_ERROR_INVALID_INPUT;
  RuntimeProgram Made = {{Name && *Name ? Name : "default_program", Source}};
  for (int I = 0; I < HeaderCount; ++I)
    Made.Source.Headers.emplace(HeaderNames[I], Headers[I]);
  *Program = ProgramTable::add(std::make_shared<RuntimeProgram>(std::move(Made)));
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *Program) {
  if (!Program || !ProgramTable::remove(*Program))
    return NVRTC_ERROR_INVALID_PROGRAM;
  *Program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram Program, const char *Expression) {
  return withProgram(Program, Expression, [&](RuntimeProgram &Found) {
    if (Found.Compiled)
      return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    Found.Source.NameExpressions.emplace_back(Expression);
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram Program, int Count, const char *const *Options) {
  return withProgram(Program, allGiven(Options, Count), [&](RuntimeProgram &Found) {
    Found.Compiled = true;
    Found.Build = compileAtRuntime(Found.Source, {Options, static_cast<size_t>(Count)});
    return Found.Build.Status;
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram Program, const char *Expression, const char **Name) {
  return withProgram(Program, Expression && Name, [&](const RuntimeProgram &Found) {
    if (!Found.Compiled)
      return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    auto Lowered = Found.Build.LoweredNames.find(Expression);
    if (Lowered == Found.Build.LoweredNames.end())
      return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *Name = Lowered->second.c_str();
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram Program, size_t *Bytes) {
  return getOutput(Program, &RuntimeBuild::Log, Bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram Program, char *Log) {
  return getOutput(Program, &RuntimeBuild::Log, Log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram Program, size_t *Bytes) {
  return getOutput(Program, &RuntimeBuild::Image, Bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram Program, char *Image) {
  return getOutput(Program, &RuntimeBuild::Image, Image);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram Program, size_t *Bytes) {
  return withProgram(Program, Bytes, [&](const RuntimeProgram &Found) {
    *Bytes = 0;
    return Found.Build.IsVirtual ? NVRTC_SUCCESS : nvrtcGetPTXSize(Program, Bytes);
  });
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram Program, char *Image) {
  return withProgram(Program, true, [&](const RuntimeProgram &Found) {
    return Found.Build.IsVirtual ? NVRTC_SUCCESS : nvrtcGetPTX(Program, Image);
  });
}

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram Program, size_t *Bytes) {
  return getOutput(Program, &RuntimeBuild::Object, Bytes);
}

nvrtcResult nvrtcGetLTOIR(nvrtcProgram Program, char *Object) {
  return getOutput(Program, &RuntimeBuild::Object, Object);
}
