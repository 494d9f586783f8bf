import LibC

/// A C library of the system, loaded when it is first needed and never unloaded.
///
/// A linked library would start in every run of the program, which takes up to 10 ms for each.
package struct SharedLibrary: @unchecked Sendable {
  /// The library has no function of this name, so it is too old.
  package struct MissingFunction: Error {
    package let name: String
  }

  private let handle: UnsafeMutableRawPointer

  /// Loads the first of `libraries` that is installed. `("pcre2-8", 0)` is `libpcre2-8.so.0` on Linux.
  package init?(firstOf libraries: [(name: String, version: Int)]) {
    for path in libraries.flatMap({ Self.paths(of: $0.name, version: $0.version) }) {
      guard let handle = dlopen(path, RTLD_NOW) else { continue }
      self.handle = handle
      return
    }
    return nil
  }

  /// What is given to `dlopen`, in order.
  package static func paths(of name: String, version: Int) -> [String] {
    #if canImport(Darwin)
      // Apple's loader looks for a bare name in the current folder too, so only these fixed folders are tried.
      ["/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib", "/usr/lib"].map {
        "\($0)/lib\(name).\(version).dylib"
      }
    #else
      ["lib\(name).so.\(version)"]
    #endif
  }

  /// Returns the function called `name`. `Function` must be its exact `@convention(c)` type.
  package func function<Function>(_ name: String) throws(MissingFunction) -> Function {
    guard let address = dlsym(handle, name) else { throw MissingFunction(name: name) }
    return unsafeBitCast(address, to: Function.self)
  }
}
