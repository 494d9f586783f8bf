/// Saved queries that say which of them a changed document enters, stays in, or leaves.
///
///     var alerts = StandingQueries<String>()
///     try alerts.watch(query, as: "ana")
///     for key in try alerts.change(from: old, to: new).enter { notify(key) }
///
/// A document matches exactly if a find on a collection of that one document returns it. Near counts as its bounds,
/// and a sort or a projection plays no part. Queries are indexed by their shapes, or else by an equality, so a change
/// tests only those that could match. It is a value: any number of tasks can ask one at once.
public struct StandingQueries<Key: Hashable & Sendable>: Sendable {
  /// The keys of the queries that one change concerns, each in one place and in no particular order.
  public struct Change: Equatable, Sendable {
    /// Those that match only the new document.
    public var enter: [Key] = []
    /// Those that match both.
    public var update: [Key] = []
    /// Those that match only the old one.
    public var leave: [Key] = []
    /// Those that have no answer, as when a pattern runs away. They are still watched.
    public var failures: [Key: QueryError] = [:]
  }

  /// The longest that one query's patterns and expressions may take on a change. Past it, that query fails.
  public var timeLimit: Duration? = .seconds(1)

  private var watchlist = Watchlist()
  private var slots: [Key: Int] = [:]
  private var keys: [Key?] = []

  /// Creates an empty set.
  public init() {}

  /// The number of queries.
  public var count: Int { slots.count }

  /// Adds a query, in place of any that has this key. If it throws, nothing changes.
  ///
  /// - Throws: `unsupported` for a skip or a limit, and `forbidden` for a breach of `policy`, whose own limits on the
  ///   number of results do not apply.
  public mutating func watch(_ query: Query, as key: Key, policy: Policy? = nil) throws(QueryError) {
    let slot = try watchlist.insert(query, under: policy)
    unwatch(key)
    slots[key] = slot
    if slot == keys.count { keys.append(key) } else { keys[slot] = key }
  }

  /// Removes the query with this key, and returns whether there was one.
  @discardableResult
  public mutating func unwatch(_ key: Key) -> Bool {
    guard let slot = slots.removeValue(forKey: key) else { return false }
    watchlist.remove(slot)
    keys[slot] = nil
    return true
  }

  /// Returns the queries that a change concerns. With no `old` it is an insertion, and with no `new` a removal.
  ///
  /// `$relativeTime` and `$$NOW` mean the time of this call, for both documents.
  ///
  /// - Throws: `limit` for a document that is nested too deeply.
  public func change(from old: Document?, to new: Document?) throws(QueryError) -> Change {
    var change = Change()
    try watchlist.change(from: old, to: new, timeLimit: timeLimit) { slot, outcome in
      guard let key = keys[slot] else { return }
      switch outcome {
      case .enter: change.enter.append(key)
      case .update: change.update.append(key)
      case .leave: change.leave.append(key)
      case .failure(let error): change.failures[key] = error
      }
    }
    return change
  }
}
