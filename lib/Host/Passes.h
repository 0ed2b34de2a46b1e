// The passes over the user's own text. Each adds its edits, and none depends on another's.
#pragma once

#include "Host/Edits.h"
#include "Host/HostUnit.h"

namespace unwarp {

/// A kernel keeps its name and its address, and its body becomes a stub that launches the grid.
void writeStubs(View Host, Edits &Out);

/// Leads each instantiated stub and task to its twin on the device's side.
void writeBindings(const HostRequest &Request, Edits &Out, Diagnostics &Report);

/// Empties the functions that only the device runs.
void removeDeviceBodies(View Host, Edits &Out);

/// Makes device code local to its file, as it is for nvcc without `-rdc`.
void localizeDeviceCode(View Host, Edits &Out);

/// Keeps the host compiler from warning about code that, under nvcc, it would never see.
void silenceDeviceCode(View Host, Edits &Out);

/// Tells the other units where the device's variables and the imports are.
void offerAddresses(const HostRequest &Request, Edits &Out);

/// For `--check`: marks ignored results and the addresses of device variables, and lets those be
/// protected.
void addHostChecks(const HostRequest &Request, Edits &Out);

/// The braces of a definition, also where the parser skipped it.
std::optional<TokenRange> bodyOf(const clang::FunctionDecl &Function, const ParsedFile &File);

void replaceBody(TokenRange Body, const llvm::Twine &Statements, const ParsedFile &File,
                 Edits &Out);

} // namespace unwarp
