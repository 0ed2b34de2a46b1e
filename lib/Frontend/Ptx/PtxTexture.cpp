// The instructions on texture and surface objects, over CUDA's functions for them.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

constexpr Type Index{Type::Signed, 32};

struct Geometry {
  StringRef Modifier, Name;
  unsigned Dimensions;
  /// The first coordinate is a layer.
  bool IsLayered;
};

constexpr Geometry Geometries[] = {{"1d", "1D", 1, false},
                                   {"2d", "2D", 2, false},
                                   {"3d", "3D", 3, false},
                                   {"a1d", "1DLayered", 1, true},
                                   {"a2d", "2DLayered", 2, true},
                                   {"cube", "Cubemap", 3, false},
                                   {"acube", "CubemapLayered", 3, true}};

/// The object, the coordinates and the layer, from `[object, {layer, x, y}]`.
std::string readPlace(Instruction &Given, size_t Position, const Geometry &Shape, Type Coordinate) {
  const Operand &Address = Given.operand(Position);
  if (Address.Is != Operand::Address || Address.Parts.size() != 2)
    return Given.fail("expected an object and coordinates");
  const Operand &Place = Address.Parts[1];
  const ArrayRef<Operand> Parts =
      Place.Is == Operand::Vector ? ArrayRef(Place.Parts) : ArrayRef(Place);
  if (Parts.size() < Shape.Dimensions + (Shape.IsLayered ? 1 : 0))
    return Given.fail("a vector of the wrong length");
  std::string Code = Given.read(Address.Parts[0], Wide);
  for (const Operand &Part : Parts.slice(Shape.IsLayered ? 1 : 0, Shape.Dimensions))
    Code += ", " + Given.read(Part, Coordinate);
  return Shape.IsLayered ? Code + ", " + Given.read(Parts[0], Index) : Code;
}

std::string readGradient(Instruction &Given, size_t Position, const Geometry &Shape) {
  SmallVector<std::string> Steps;
  for (const Operand &Step : Given.elements(Position).take_front(Shape.Dimensions))
    Steps.push_back(Given.read(Step, Float));
  Steps.resize(Shape.Dimensions == 3 ? 4 : Shape.Dimensions, "0");
  return (Steps.size() == 1 ? ", float{" : ", ::float" + utostr(Steps.size()) + "{") +
         join(Steps, ", ") + "}";
}

/// `tex` and `tld4`
std::string fetchTexels(Instruction &Given, const Geometry &Shape) {
  const Type Texel = Given.type(0), Coordinate = Given.type(1);
  if (!Given.take("v4") || Texel.Width != 32 || Texel.Is == Type::Half)
    return Given.unknown();
  std::string Name = ("::tex" + Shape.Name).str();
  std::string Arguments = readPlace(Given, 1, Shape, Coordinate);
  Given.take("base");
  if (Given.opcode() == "tld4") {
    const StringRef Channel = Given.takeOneOf({"r", "g", "b", "a"});
    if (Channel.empty() || Shape.Modifier != "2d")
      return Given.unknown();
    Name += "gather";
    Arguments += ", " + utostr(StringRef("rgba").find(Channel));
  } else if (Given.take("level")) {
    Name += "Lod";
    Arguments += ", " + Given.read(2, Coordinate);
  } else if (!Shape.Modifier.ends_with("cube") && Given.take("grad")) {
    Name += "Grad";
    Arguments += readGradient(Given, 2, Shape) + readGradient(Given, 3, Shape);
  } else if (Coordinate.isInteger() && Shape.Modifier == "1d") {
    Name += "fetch";
  }
  const char *Vector = Texel.Is == Type::Real     ? "float4"
                       : Texel.Is == Type::Signed ? "int4"
                                                  : "uint4";
  return formatv("{{ const auto __texel = {0}<::{1}>({2}); const {3} __parts[] = "
                 "{{__texel.x, __texel.y, __texel.z, __texel.w}; {4} }",
                 Name, Vector, Arguments, Texel.spelling(), Given.writeVector(0, 4, "__parts"));
}

/// `suld.b` and `sust.b`
std::string accessSurface(Instruction &Given, const Geometry &Shape, bool Stores) {
  Given.takeHints();
  const unsigned Count = Given.take("v2") ? 2 : Given.take("v4") ? 4 : 1;
  const StringRef Mode = Given.takeOneOf({"trap", "clamp", "zero"});
  if (!Given.take("b") || Mode.empty() || Shape.Modifier.ends_with("cube"))
    return Given.unknown();
  const std::string Element = formatv("@Several<{0}, {1}>", Given.type().spelling(), Count);
  const std::string Place = readPlace(Given, Stores ? 0 : 1, Shape, Index) +
                            ", ::cudaBoundaryMode" + Mode.take_front().upper() +
                            Mode.drop_front().str();
  if (!Stores)
    return formatv("{{ const auto __read = ::surf{0}read<{1}>({2}); {3} }", Shape.Name, Element,
                   Place, Given.writeVector(0, Count, "__read.Parts"));
  if (Given.elements(1).size() != Count)
    return Given.fail("a vector of the wrong length");
  const auto Read = [&](const Operand &Part) { return Given.read(Part, Given.type()); };
  return formatv("::surf{0}write({1}{{{{{2}}}, {3});", Shape.Name, Element,
                 join(map_range(Given.elements(1), Read), ", "), Place);
}

} // namespace

std::optional<std::string> translateTexture(Instruction &Given) {
  const StringRef Opcode = Given.opcode();
  if (!is_contained({"tex", "tld4", "suld", "sust"}, Opcode))
    return std::nullopt;
  for (const Geometry &Shape : Geometries)
    if (Given.take(Shape.Modifier))
      return Opcode.starts_with("t") ? fetchTexels(Given, Shape)
                                     : accessSurface(Given, Shape, /*Stores=*/Opcode == "sust");
  return Given.unknown();
}

} // namespace unwarp::ptx
