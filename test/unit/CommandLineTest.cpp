#include "Driver/CommandLine.h"
#include "Driver/KernelTarget.h"
#include "Driver/Toolkit.h"
#include "Driver/Words.h"

#include <gtest/gtest.h>

namespace unwarp {
namespace {

Options parse(llvm::StringRef Line) { return llvm::cantFail(parseCommandLine(splitWords(Line))); }

std::string failure(llvm::StringRef Line) {
  return toString(parseCommandLine(splitWords(Line)).takeError());
}

TEST(CommandLine, ValuesFollowASpaceAnEqualsSignOrALetter) {
  for (const char *Line : {"-Idir", "-I dir", "-I=dir", "--include-path dir", "-include-path=dir",
                           "-Xcompiler -Idir", "-Xcompiler -I,dir"}) {
    std::vector<PreprocessorFlag> Flags = parse(Line).Language.Preprocessor;
    ASSERT_EQ(Flags.size(), 1U) << Line;
    EXPECT_EQ(Flags[0].Name + Flags[0].Value, "-Idir") << Line;
  }
  EXPECT_EQ(parse("-O2 -O 1 --optimize=3 -O a.cu").HostFlags,
            (Arguments{"-O2", "-O1", "-O3", "-O"}));
}

TEST(CommandLine, ExactNamesBeatJoinedValues) {
  Options Opts = parse("-lineinfo -lib -lm,rt -Ofc=mid");
  EXPECT_EQ(Opts.Libraries, (Arguments{"m", "rt"}));
  EXPECT_EQ(Opts.Goal, Action::Archive);
  EXPECT_EQ(Opts.KernelOptimization, 1U);
}

TEST(CommandLine, UnknownOptionsAreForwardedOnlyOnRequest) {
  EXPECT_NE(failure("-fPIC").find("unknown option '-fPIC'"), std::string::npos);
  EXPECT_EQ(parse("-fPIC -Werror -forward-unknown-to-host-compiler -mavx2").HostFlags,
            (Arguments{"-fPIC", "-Werror", "-mavx2"}));
}

TEST(CommandLine, BadValuesAreNamed) {
  EXPECT_EQ(failure("-rdc=maybe"), "'-rdc' takes {true|false}, not 'maybe'");
  EXPECT_EQ(failure("-Minfo=some"), "'-Minfo' takes {missed|all}, not 'some'");
  EXPECT_EQ(failure("a.cu -o"), "'-o' needs a value: <file>");
  EXPECT_EQ(failure("-c=1"), "'-c' takes no value");
}

TEST(CommandLine, PicksTheArchitectureThatTheDeviceWouldRun) {
  auto Arch = [](const char *Line) { return cudaArchitecture(parse(Line).Language); };
  EXPECT_EQ(Arch(""), 800U);
  EXPECT_EQ(Arch("-arch=native"), 800U);
  EXPECT_EQ(Arch("-arch sm_13"), 130U);
  EXPECT_EQ(Arch("-arch=sm_90a"), 900U);
  EXPECT_EQ(Arch("-gencode arch=compute_60,code=sm_60 -gencode code=sm_72,arch=compute_70 "
                 "--generate-code=arch=compute_120,code=[compute_120,sm_120]"),
            700U);
}

TEST(Words, ListsKeepQuotedAndBracketedCommas) {
  EXPECT_EQ(splitList(R"(A=1,B="x,y",F(a,b)=a,C=p\,q)"),
            (Arguments{"A=1", R"(B="x,y")", "F(a,b)=a", "C=p,q"}));
}

TEST(Words, HostOptionsSplitAsBuildSystemsExpect) {
  EXPECT_EQ(splitHostOptions(R"(,"-g","-O2")"), (Arguments{"-g", "-O2"}));
  EXPECT_EQ(splitHostOptions("-Wall -Wextra,-fPIC"), (Arguments{"-Wall", "-Wextra", "-fPIC"}));
  EXPECT_EQ(splitHostOptions("-Wl,-rpath,lib"), Arguments{"-Wl,-rpath,lib"});
  EXPECT_EQ(splitHostOptions("-fsanitize=address,undefined,-g"),
            (Arguments{"-fsanitize=address,undefined", "-g"}));
}

TEST(Words, JoiningAndSplittingAreInverse) {
  Arguments Words = {"plain", "two words", "quote\"", "back\\slash", "$HOME", "it's"};
  EXPECT_EQ(splitWords(joinWords(Words)), Words);
}

#ifdef __x86_64__
TEST(KernelTarget, FollowsMarchAndFeatureFlags) {
  auto Flags = [](const char *Line) { return kernelTargetFlags(kernelTargetOf(parse(Line))); };
  EXPECT_EQ(Flags("-Xcompiler -march=x86-64"), Arguments{});
  EXPECT_EQ(Flags("-Xcompiler -march=x86-64-v3,-mno-avx"),
            Arguments{"-DUNWARP_FEATURES=sse3,ssse3,sse4.1,sse4.2,popcnt,lzcnt,bmi,bmi2"});
  EXPECT_EQ(Flags("-Xcompiler -march=x86-64-v4").back(), "-mprefer-vector-width=512");
}
#endif

} // namespace
} // namespace unwarp
