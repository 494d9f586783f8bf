/// A request that the engine has read, bound to one backend and restricted. Nothing changes its query from here on.
public struct Search {
  let request: QueryRequest
  let backend: any QueryBackend
  /// The client's pipeline before it was bound.
  private let written: Pipeline
  /// Under every policy that applies. A query is a pipeline with no further stages.
  package var pipeline: Pipeline
  package let schema: CollectionSchema
  let shaper: ResultShaper?
  /// `nil` unless the pipeline has a `$lookup`.
  let joined: JoinedCollections?
  package var raisesWarnings: Bool

  /// `request` has the engine's policy too.
  init(
    _ request: QueryRequest, written: Pipeline, on backend: any QueryBackend,
    joining joined: JoinedCollections?
  )
    throws(QueryError)
  {
    if request.result == .count, !written.isQuery {
      var counted = written
      counted.stages.append(.count(Self.totalKey))
      (pipeline, schema) = try counted.bound(to: backend, for: request)
    } else {
      (pipeline, schema) = try written.bound(to: backend, for: request)
    }
    let isShaped = request.result == .documents || !pipeline.stages.isEmpty
    shaper = isShaped ? try ResultShaper(for: request, pipeline.source, schema: schema) : nil
    (self.backend, raisesWarnings) = (backend, request.raisesWarnings)
    self.request = request
    (self.written, self.joined) = (written, joined)
  }

  /// Where the last stage of a pipeline that is counted puts its number.
  static var totalKey: FieldPath { FieldPath(literal: "n") }

  /// What the backend is asked. Any further stages run on its results.
  public var query: Query { @inline(__always) _read { yield pipeline.source } }

  package var budget: Budget? { request.budget }

  /// The same request for one part of the backend, whose location may have another name.
  package func rebound(to part: some QueryBackend) throws(QueryError) -> Search {
    var search = try Search(request, written: written, on: part, joining: joined)
    search.raisesWarnings = raisesWarnings
    return search
  }

  /// The geo fields as the client named them, and the location if it named none.
  package var writtenGeoFields: [FieldPath] {
    guard written.needsLocationField, let found = query.near?.path ?? query.visibleShapes.last?.field else {
      return written.namedGeoFields
    }
    return written.namedGeoFields + [found]
  }

  /// ``query`` for whole documents, which ``shaped(_:)`` takes.
  package var wholeQuery: Query {
    var whole = query
    whole.projection = nil
    return whole
  }

  /// The result as the reply holds it: projected, and with what else the request asked for.
  package func shaped(_ whole: Match) throws(QueryError) -> Match { try shaper?.shape(whole) ?? whole }

  /// The field that ``Match/location`` reads, if the query or the data names one.
  package var locationField: FieldPath? { shaper?.locationField }

  /// The warnings that need no data. A reply's warnings start with them.
  package var queryWarnings: [QueryWarning] { pipeline.warnings }

  /// What names a result: its `_id`, else its `id`, else its row's number from 1.
  package func id(of match: Match) -> Value {
    match.document.id(atPosition: match.position, hidesIDField: hidesIDField)
  }

  /// Appends ``id(of:)`` as JSON.
  package func appendID(of match: Match, to text: inout ByteBuffer) {
    guard let id = match.document.packed.storedID(hidesIDField: hidesIDField) else {
      return text.appendJSON(id(of: match))
    }
    text.appendJSON(id)
    withExtendedLifetime(match) {}
  }

  private var hidesIDField: Bool { pipeline.stages.isEmpty && query.hidesIDField }
}
