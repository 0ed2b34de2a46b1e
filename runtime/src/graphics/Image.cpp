// OpenGL cannot map textures and renderbuffers, so each has a mipmapped array that mirrors it.

#include "graphics/ImageFormats.h"
#include "graphics/Resource.h"
#include "support/HandleTable.h"
#include "texture/Array.h"

#include <list>
#include <map>
#include <utility>

namespace unwarp::graphics {
namespace {

using ArrayTable = HandleTable<cudaArray_t, texel::Array>;

/// Has texels move to and from plain memory, unpadded.
class PlainTransfers {
public:
  explicit PlainTransfers(const OpenGL &GL)
      : Pack(GL, GL.BindBuffer, GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0),
        Unpack(GL, GL.BindBuffer, GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0) {
    for (GLenum Mode : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT})
      Modes.emplace_back(GL, GL.PixelStorei, Mode, Mode, 1);
    for (GLenum Mode : {GL_PACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                        GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES,
                        GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                        GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES})
      Modes.emplace_back(GL, GL.PixelStorei, Mode, Mode, 0);
  }

private:
  ScopedState<GLuint> Pack, Unpack;
  std::list<ScopedState<GLint>> Modes;
};

/// An image's storage, which the program may replace at any time.
struct Storage {
  const ImageFormat *Format = nullptr;
  /// `Depth` also counts layers and faces, and is 0 if there are none.
  GLint Width = 0, Height = 0, Depth = 0;
  unsigned Levels = 0;

  bool operator==(const Storage &) const = default;
};

Storage describeTexture(const OpenGL &GL, GLuint Name, GLenum Target) {
  const auto Level = [&](GLint Which) {
    const auto Get = [&](GLenum Property) {
      GLint Value = 0;
      GL.GetTextureLevelParameteriv(Name, Which, Property, &Value);
      return Value;
    };
    const bool IsDeep = Target == GL_TEXTURE_3D || Target == GL_TEXTURE_2D_ARRAY;
    return Storage{findImageFormat(Get(GL_TEXTURE_INTERNAL_FORMAT)), Get(GL_TEXTURE_WIDTH),
                   Get(GL_TEXTURE_HEIGHT),
                   IsDeep                          ? Get(GL_TEXTURE_DEPTH)
                   : Target == GL_TEXTURE_CUBE_MAP ? 6
                                                   : 0};
  };
  Storage Whole = Level(0), Next = Whole;
  // Levels count as long as they form a mipmap.
  for (Whole.Levels = 1; Target != GL_TEXTURE_RECTANGLE; ++Whole.Levels) {
    const Storage Before = Next;
    Next.Width = std::max(Next.Width / 2, 1);
    Next.Height = std::max(Next.Height / 2, 1);
    if (Target == GL_TEXTURE_3D)
      Next.Depth = std::max(Next.Depth / 2, 1);
    if (Next == Before || Level(Whole.Levels) != Next)
      break;
  }
  return Whole;
}

Storage describeRenderbuffer(const OpenGL &GL, GLuint Name) {
  const auto Get = [&](GLenum Property) {
    GLint Value = 0;
    GL.GetNamedRenderbufferParameteriv(Name, Property, &Value);
    return Value;
  };
  if (Get(GL_RENDERBUFFER_SAMPLES))
    return {};
  return {findImageFormat(Get(GL_RENDERBUFFER_INTERNAL_FORMAT)), Get(GL_RENDERBUFFER_WIDTH),
          Get(GL_RENDERBUFFER_HEIGHT), 0, 1};
}

bool isImageTarget(GLenum Target) {
  return Target == GL_TEXTURE_2D || Target == GL_TEXTURE_RECTANGLE || Target == GL_TEXTURE_3D ||
         Target == GL_TEXTURE_2D_ARRAY || Target == GL_TEXTURE_CUBE_MAP ||
         Target == GL_RENDERBUFFER;
}

class Image final : public Resource {
public:
  Image(GLuint Name, GLenum Target, unsigned ArrayFlags)
      : Name(Name), Target(Target), ArrayFlags(ArrayFlags) {}

  bool exists(const OpenGL &GL) const {
    return isRenderbuffer() ? GL.IsRenderbuffer(Name) : GL.IsTexture(Name);
  }

  /// Makes the arrays, unless those from before still fit. Programs keep them from map to map.
  cudaError_t allocate(const OpenGL &GL) {
    UNWARP_TRY(require(exists(GL), cudaErrorInvalidResourceHandle));
    const Storage Now = describe(GL);
    UNWARP_TRY(require(Now.Format && Now.Width));
    if (isMirrored(Now))
      return cudaSuccess;
    unregister(GL);
    const cudaChannelFormatDesc Format = Now.Format->described();
    UNWARP_TRY(cudaMallocMipmappedArray(&Mipmap, &Format,
                                        {size_t(Now.Width), size_t(Now.Height), size_t(Now.Depth)},
                                        Now.Levels, ArrayFlags));
    Mirrored = Now;
    IsFilled = false;
    if (isRenderbuffer())
      makeRelay(GL);
    return cudaSuccess;
  }

  cudaError_t map(const OpenGL &GL) override {
    UNWARP_TRY(allocate(GL));
    if (std::exchange(IsFilled, true) && Access == cudaGraphicsMapFlagsWriteDiscard)
      return cudaSuccess;
    if (Relay)
      copy(GL, Name, Target, Relay, GL_TEXTURE_2D);
    forLevels(GL, [&](GLuint Texture, GLint Level, const ArrayLayout &To) {
      const ImageFormat &Format = *Mirrored.Format;
      GL.GetTextureImage(Texture, Level, Format.Layout, Format.Type,
                         std::min<size_t>(To.Pitch * To.Height * To.Depth, INT_MAX), To.Base);
    });
    return cudaSuccess;
  }

  void unmap(const OpenGL &GL) override {
    if (Access == cudaGraphicsMapFlagsReadOnly || !exists(GL) || !isMirrored(describe(GL)))
      return;
    forLevels(GL, [&](GLuint Texture, GLint Level, const ArrayLayout &From) {
      const ImageFormat &Format = *Mirrored.Format;
      if (Mirrored.Depth)
        GL.TextureSubImage3D(Texture, Level, 0, 0, 0, From.Width, From.Height, From.Depth,
                             Format.Layout, Format.Type, From.Base);
      else
        GL.TextureSubImage2D(Texture, Level, 0, 0, From.Width, From.Height, Format.Layout,
                             Format.Type, From.Base);
    });
    if (Relay)
      copy(GL, Relay, GL_TEXTURE_2D, Name, Target);
  }

  void unregister(const OpenGL &GL) override {
    for (const auto &[Place, View] : std::exchange(Slices, {}))
      ArrayTable::remove(View);
    if (!texel::levelsOf(Mipmap).empty())
      cudaFreeMipmappedArray(Mipmap);
    GL.DeleteTextures(1, &Relay);
    Relay = 0;
  }

  cudaError_t getMipmap(cudaMipmappedArray_t *Result) override { return answer(Result, Mipmap); }

  cudaError_t getArray(cudaArray_t *Result, unsigned Layer, unsigned Level) override {
    cudaArray_t Whole;
    UNWARP_TRY(cudaGetMipmappedArrayLevel(&Whole, Mipmap, Level));
    const bool IsSliced = ArrayFlags & SlicedFlags;
    UNWARP_TRY(require(Layer < unsigned(IsSliced ? Mirrored.Depth : 1)));
    if (!IsSliced)
      return answer(Result, Whole);
    cudaArray_t &View = Slices[{Layer, Level}];
    if (!View) {
      auto Slice = std::make_shared<texel::Array>(*texel::findArray(Whole));
      Slice->Flags &= ~SlicedFlags;
      Slice->Extent.depth = 0;
      Slice->Layout.Depth = 1;
      Slice->Layout.Base += Layer * Slice->Layout.Pitch * Slice->Layout.Height;
      View = ArrayTable::add(std::move(Slice));
    }
    return answer(Result, View);
  }

private:
  static constexpr unsigned SlicedFlags = cudaArrayLayered | cudaArrayCubemap;

  bool isRenderbuffer() const { return Target == GL_RENDERBUFFER; }
  Storage describe(const OpenGL &GL) const {
    return isRenderbuffer() ? describeRenderbuffer(GL, Name) : describeTexture(GL, Name, Target);
  }
  /// A reset of the device frees the arrays.
  bool isMirrored(const Storage &Now) const {
    return Now == Mirrored && !texel::levelsOf(Mipmap).empty();
  }

  void makeRelay(const OpenGL &GL) {
    GL.GenTextures(1, &Relay);
    const ScopedState<GLuint> Bound(GL, GL.BindTexture, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D,
                                    Relay);
    const PlainTransfers Plain(GL);
    // An integer texture that filters counts as incomplete, and cannot be copied.
    GL.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    const ImageFormat &Format = *Mirrored.Format;
    GL.TexImage2D(GL_TEXTURE_2D, 0, Format.Stored, Mirrored.Width, Mirrored.Height, 0,
                  Format.Layout, Format.Type, nullptr);
  }

  void copy(const OpenGL &GL, GLuint From, GLenum FromTarget, GLuint To, GLenum ToTarget) const {
    GL.CopyImageSubData(From, FromTarget, 0, 0, 0, 0, To, ToTarget, 0, 0, 0, 0, Mirrored.Width,
                        Mirrored.Height, 1);
  }

  template <class Function> void forLevels(const OpenGL &GL, Function Transfer) const {
    const PlainTransfers Plain(GL);
    GLint Level = 0;
    for (cudaArray_t Array : texel::levelsOf(Mipmap))
      Transfer(Relay ? Relay : Name, Level++, *arrayLayout(Array));
  }

  const GLuint Name;
  const GLenum Target;
  const unsigned ArrayFlags;
  Storage Mirrored;
  cudaMipmappedArray_t Mipmap = nullptr;
  bool IsFilled = false;
  /// A texture through which a renderbuffer's texels pass.
  GLuint Relay = 0;
  /// Arrays that show one layer of one level.
  std::map<std::pair<unsigned, unsigned>, cudaArray_t> Slices;
};

} // namespace

cudaError_t registerImage(const OpenGL &GL, GLuint Name, GLenum Target, unsigned Flags,
                          std::shared_ptr<Resource> &Made) {
  UNWARP_TRY(require(isImageTarget(Target)));
  UNWARP_TRY(
      require(GL.hasExtension("GL_ARB_direct_state_access") && GL.hasExtension("GL_ARB_copy_image"),
              cudaErrorNotSupported));
  unsigned ArrayFlags = Target == GL_TEXTURE_2D_ARRAY   ? cudaArrayLayered
                        : Target == GL_TEXTURE_CUBE_MAP ? cudaArrayCubemap
                                                        : 0;
  if (Flags & cudaGraphicsRegisterFlagsSurfaceLoadStore)
    ArrayFlags |= cudaArraySurfaceLoadStore;
  if (Flags & cudaGraphicsRegisterFlagsTextureGather)
    ArrayFlags |= cudaArrayTextureGather;
  const auto Registered = std::make_shared<Image>(Name, Target, ArrayFlags);
  Made = Registered;
  return Registered->allocate(GL);
}

} // namespace unwarp::graphics
