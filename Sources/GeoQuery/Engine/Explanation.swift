/// What a query means and how it would run, as text for people. The wording may change between versions.
///
///     print(Explanation(of: query, in: collection))
public struct Explanation: Hashable, Sendable, CustomStringConvertible {
  /// The syntax tree, a node a line, indented, with distances in metres; then order, paging and projection.
  public let tree: [String]
  /// The steps of local evaluation.
  public let plan: [String]
  /// The geo indexes that MongoDB needs or would use, each with its `createIndex` call.
  public let indexes: [String]
  /// The query's warnings, and those that the collection's documents raise.
  public let warnings: [QueryWarning]
  /// Shown in place of MongoDB's.
  package var postgresIndexes: [String]?

  /// Explains `query`. Without a collection, there are no warnings about data.
  ///
  /// - Parameters:
  ///   - query: The query to explain, after any policy.
  ///   - collection: The documents that it would run on.
  ///   - name: What MongoDB calls the collection.
  public init(of query: Query, in collection: LocalCollection? = nil, named name: String = "collection") {
    self.init(of: Pipeline(query: query), in: collection, named: name)
  }

  package init(of pipeline: Pipeline, in collection: LocalCollection?, named name: String) {
    let (query, stages) = (pipeline.source, pipeline.stages)
    tree = QueryOutline(query, followedBy: stages).lines
    plan =
      (collection ?? LocalCollection([])).plan(for: query)
      + (stages.isEmpty ? [] : ["pass the results through " + stages.map(\.name).joined(separator: ", ")])
    indexes = query.mongoIndexes.map {
      ($0.isRequired ? "required by near: " : "optional, for speed: ") + $0.createCall(collection: name)
    }
    warnings = pipeline.warnings + (collection?.warnings(for: query) ?? [])
  }

  /// The sections under their headings. Safe to print on a terminal.
  public var description: String {
    let sections = [
      ("Query", tree), ("Local plan", plan),
      postgresIndexes.map { ("PostgreSQL index", $0.isEmpty ? ["none can be used"] : $0) } ?? (
        "MongoDB index", indexes.isEmpty ? ["none needed"] : indexes
      ),
      ("Warnings", warnings.isEmpty ? ["none"] : warnings.map { "\($0.code): \($0.message)" }),
    ]
    return sections.flatMap { heading, lines in [heading] + lines.map { "  " + $0.escapingControlCharacters }
    }
    .joined(separator: "\n")
  }
}
