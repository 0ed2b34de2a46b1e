// Collects indented lines of C++.
#pragma once

#include <string>

namespace unwarp {

class Writer {
public:
  void line(const std::string &Text) {
    if (!Text.empty())
      Out.append(Marker).append(static_cast<size_t>(Depth) * 2, ' ').append(Text).push_back('\n');
  }
  void directive(const std::string &Text) { Out.append(Text).push_back('\n'); }
  void open(const std::string &Head) {
    line(Head + " {");
    ++Depth;
  }
  void orElse() {
    --Depth;
    open("} else");
  }
  void close() {
    --Depth;
    line("}");
  }
  /// Puts a `#line` directive ahead of each line from now on.
  void markLines(std::string Directive) { Marker = std::move(Directive); }
  std::string take() { return std::move(Out); }

private:
  std::string Out, Marker;
  unsigned Depth = 0;
};

} // namespace unwarp
