/// A query compiled once, for testing many documents: its paths, patterns and shapes are ready.
///
///     let prepared = try PreparedQuery(query)
///     if try prepared.matches(changedDocument) { notify() }
public final class PreparedQuery: Sendable {
  package let query: Query
  let matcher: Matcher
  let near: NearTest?
  let sorter: Sorter?
  private let projector: Projector?

  /// Compiles `query`.
  ///
  /// - Throws: `unsupported` for a pattern that this platform cannot run exactly.
  public init(_ query: Query) throws(QueryError) {
    try query.throwBuilderError()
    self.query = query
    // What a policy requires is tested first, so that no error of the client's can come from a hidden document.
    matcher = try Matcher.compile(
      query.policy.map { .and($0.requirements + [query.clientFilter]) } ?? query.root)
    near = query.near.map(NearTest.init)
    sorter = query.sort.isEmpty ? nil : Sorter(query.sort)
    projector = query.projection.map(Projector.init)
  }

  /// The same query with a compiled form of its own. Threads that share one contend for its reference counts.
  package var unshared: PreparedQuery { (try? PreparedQuery(query)) ?? self }

  /// Returns whether `document` passes the filter and lies within near's bounds. Skip and limit play no part.
  ///
  /// - Throws: `limit` if a pattern runs away.
  public func matches(_ document: Document) throws(QueryError) -> Bool {
    try document.withPacked(distance(ifMatching:)) != nil
  }

  /// `nil` unless the document matches; then near's radians or degrees, or 0 without near.
  package func distance(ifMatching document: PackedValue) throws(QueryError) -> Double? {
    guard try matcher.matches(document) else { return nil }
    guard let near else { return 0 }
    return near.distance(to: document)
  }

  /// The top-level keys that the filter and near read.
  package var filterKeys: [String] {
    var keys = query.near.map { [$0.path.root] } ?? []
    query.root.forEachField { path, _ in keys.append(path.root) }
    return keys
  }

  /// Whether results come in another order than the documents', so that none is known before the last is read.
  package var isOrdered: Bool { near != nil || sorter != nil }

  /// How many results must be known to apply skip and limit.
  var resultsNeeded: Int {
    guard let limit = query.limit else { return .max }
    return limit == 0 ? 0 : query.skip > .max - limit ? .max : query.skip + limit
  }

  /// The result for a matching document, with the projection applied.
  package func match(_ document: Document, position: Int, distance: Double) -> Match {
    let radians = near.map { $0.space == .sphere ? distance : distance * (.pi / 180) }
    return Match(document: project(document), distance: radians.map(Distance.radians), position: position)
  }

  package func project(_ document: Document) -> Document { projector?.apply(to: document) ?? document }
}
