/// A query compiled once, for testing many documents: its paths, patterns and shapes are ready.
///
///     let prepared = try PreparedQuery(query)
///     if try prepared.matches(changedDocument) { notify() }
public final class PreparedQuery: Sendable {
  package let query: Query
  let budget: Budget?
  let matcher: Matcher
  let near: NearTest?
  let sorter: Sorter?
  private let projector: Projector?
  /// Whether the filter reads `$$ROOT`, and so more than ``filterKeys``.
  package let readsWholeDocument: Bool

  /// Compiles `query`.
  ///
  /// - Throws: `unsupported` for a pattern that this platform cannot run exactly.
  public convenience init(_ query: Query) throws(QueryError) { try self.init(query, budget: nil) }

  /// Patterns, stored shapes and sorts end with `limit` once `budget` is spent. A loop over many documents
  /// must check it too.
  package init(_ query: Query, budget: Budget?) throws(QueryError) {
    try query.validate()
    self.budget = budget
    matcher = try MatcherCompiler(budget: budget).compile(query)
    near = query.near.map(NearTest.init)
    sorter = query.sort.isEmpty ? nil : Sorter(query.sort)
    projector = Projector(query, budget: budget)
    readsWholeDocument =
      matcher.canFail && query.root.readsWholeDocument
      || query.policy?.requirements.contains(where: \.readsWholeDocument) == true
    self.query = query
  }

  /// A separately compiled copy. Threads that share one contend for its reference counts.
  package var unshared: PreparedQuery { (try? PreparedQuery(query, budget: budget)) ?? self }

  /// Returns whether `document` passes the filter and lies within near's bounds. Skip and limit play no part.
  ///
  /// - Throws: `limit` if a pattern hits its match limit, or the document is nested too deeply.
  public func matches(_ document: Document) throws(QueryError) -> Bool {
    try document.requireShallow()
    return try document.withPacked(distance(ifMatching:)) != nil
  }

  /// `nil` unless the document matches; then near's radians or degrees, or 0 without near.
  package func distance(ifMatching document: PackedValue) throws(QueryError) -> Double? {
    var hasPassedOverShape = false
    return try distance(ifMatching: document, hasPassedOverShape: &hasPassedOverShape)
  }

  /// The same. The flag is set if a shape in the document failed a test only because MongoDB would refuse it.
  package func distance(ifMatching document: PackedValue, hasPassedOverShape: inout Bool) throws(QueryError)
    -> Double?
  {
    var context = MatchContext(budget: budget)
    defer { hasPassedOverShape = context.hasPassedOverShape }
    return try distance(ifMatching: document, in: &context)
  }

  @inline(__always)
  func distance(ifMatching document: PackedValue, in context: inout MatchContext) throws(QueryError)
    -> Double?
  {
    guard let near else { return try matcher.matches(document, in: &context) ? 0 : nil }
    guard matcher.canFail else {
      return try matcher.matches(document, in: &context) ? near.distance(to: document, in: &context) : nil
    }
    // As with an index, a pattern never runs on a document outside near's bounds.
    guard let distance = try near.distance(to: document, in: &context) else { return nil }
    return try matcher.matches(document, in: &context) ? distance : nil
  }

  /// The top-level keys that the filter and near read.
  package var filterKeys: [String] {
    (query.near.map { [$0.path.root] } ?? []) + query.root.paths.map(\.root)
  }

  /// Whether results come in another order than the documents', so that none is known before the last is read.
  package var isOrdered: Bool { near != nil || sorter != nil }

  /// How many results must be known to apply skip and limit.
  var resultsNeeded: Int {
    guard let limit = query.limit else { return .max }
    return limit == 0 ? 0 : query.skip > .max - limit ? .max : query.skip + limit
  }

  /// The distance that a measure of 1 stands for, if there is a near condition.
  var oneUnit: Distance? {
    guard let space = near?.space, let unit = query.near?.resultUnit else { return nil }
    return Distance(space.radiansPerUnit * unit.perRadian, unit)
  }

  /// The result for a matching document, with the projection applied.
  package func match(_ document: Document, position: Int, distance: Double) throws(QueryError) -> Match {
    Match(document: try project(document), distance: oneUnit?.scaled(by: distance), position: position)
  }

  package func project(_ document: Document) throws(QueryError) -> Document {
    try projector?.projected(document) ?? document
  }
}
