extension SharedLibrary {
  /// Loads the first of `libraries` that is installed, and takes its functions with `bind`.
  ///
  /// - Throws: `backend`, with `title` and `hint`, if there is none or it lacks a function.
  package static func load<Functions>(
    _ title: String, firstOf libraries: [(name: String, version: Int)], hint: String,
    bind: (SharedLibrary) throws(MissingFunction) -> Functions
  ) throws(QueryError) -> Functions {
    guard let library = SharedLibrary(firstOf: libraries) else {
      throw QueryError(.backend, "\(title) is not installed", hint: hint)
    }
    do {
      return try bind(library)
    } catch {
      throw QueryError(.backend, "\(title) is too old: it lacks \(error.name)", hint: hint)
    }
  }
}
