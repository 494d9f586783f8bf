/// What a ``QueryEngine`` answers.
public struct QueryReply: Sendable {
  /// The results in order, each with its distance if it has one. Empty if they were streamed or only counted.
  public package(set) var matches: [Match] = []
  /// How many documents match, ignoring skip and limit, if the request or the query asked.
  public package(set) var total: Int?
  /// The query's own warnings, then those that the data raises.
  public package(set) var warnings: [QueryWarning] = []

  package init() {}

  /// The documents of ``matches``.
  public var documents: [Document] { matches.map(\.document) }
}
