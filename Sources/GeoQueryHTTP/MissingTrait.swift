import GeoQuery

extension QueryError {
  /// The error for listening or sending in a build without the trait `HTTP`.
  package static var builtWithoutHTTP: QueryError {
    QueryError(.backend, "this build has no HTTP support", hint: "build with the package trait HTTP")
  }
}
