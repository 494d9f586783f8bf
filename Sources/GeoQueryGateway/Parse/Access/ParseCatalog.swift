import GeoQuery
import Synchronization

/// The classes of an app: from `_SCHEMA`, else from the options, else from the stored fields.
///
/// Once `_SCHEMA` has been seen, or if the options' classes have permissions, a collection that neither defines is no
/// class, since its permissions are unknown.
final class ParseCatalog: Sendable {
  private struct State {
    var classes: [String: ParseClass] = [:]
    var hasStoredSchema = false
    var readAt: ContinuousClock.Instant?
  }

  /// How long a change to a server's `_SCHEMA` may go unseen.
  private static var lifetime: Duration { .seconds(1) }
  /// How many objects of a class on a server are read to learn its fields.
  private static var sampleSize: Int { 1000 }

  private let options: Gateway.Options
  private let state = Mutex(State())

  /// One for each collection of a database that cannot change, so that a request finds its class without a lock.
  private let settled: [String: Slot]

  private final class Slot: Sendable {
    let parseClass = AtomicLazyReference<ParseClass>()
  }

  init(_ options: Gateway.Options, for database: AppDatabase) {
    self.options = options
    let names = database.isUnchanging ? try? database.engine.database.collectionNames() : nil
    settled = Dictionary(uniqueKeysWithValues: (names ?? []).map { ($0, Slot()) })
  }

  /// The class called `name`, if the app has it.
  func parseClass(named name: String, in store: Store) throws(QueryError) -> ParseClass? {
    let slot = settled[name]
    if let known = slot?.parseClass.load() { return known }
    guard let found = try lookUp(name, in: store) else { return nil }
    return slot?.parseClass.storeIfNil(found) ?? found
  }

  private func lookUp(_ name: String, in store: Store) throws(QueryError) -> ParseClass? {
    try refresh(from: store)
    let (known, hasStoredSchema) = state.withLock { ($0.classes[name], $0.hasStoredSchema) }
    guard known == nil, !hasStoredSchema, !options.definesPermissions, Self.mayBeClass(name),
      let learnt = try learn(name, from: store)
    else {
      return known
    }
    return state.withLock { state in
      guard !state.hasStoredSchema else { return state.classes[name] }
      state.classes[name] = learnt
      return learnt
    }
  }

  /// The schema that `_SCHEMA` or the options give the class called `name`.
  func definedSchema(of name: String, in store: Store) throws(QueryError) -> ParseSchema? {
    try refresh(from: store)
    return state.withLock { $0.classes[name] }.flatMap { $0.schema.isComplete ? $0.schema : nil }
  }

  /// Reads `_SCHEMA`, unless what was last read still holds.
  func refresh(from store: Store) throws(QueryError) {
    if let readAt = state.withLock({ $0.readAt }),
      store.database.isUnchanging || .now - readAt < Self.lifetime
    {
      return
    }
    let start = ContinuousClock.now
    let stored: [ParseClassDefinition]
    do { stored = try ParseClassDefinition.list(store.documents(in: "_SCHEMA", Query())) } catch {
      throw error.code == .invalidData ? error.at("_SCHEMA") : error
    }
    let classes = (options.classes + stored).map {
      ($0.name, ParseClass($0.name, schema: $0.schema, permissions: $0.permissions, options: options))
    }
    let hasStoredSchema = stored.isEmpty ? try store.collectionNames().contains("_SCHEMA") : true
    state.withLock { state in
      guard state.readAt.map({ $0 < start }) ?? true else { return }
      state = State(
        classes: Dictionary(classes) { $1 }, hasStoredSchema: state.hasStoredSchema || hasStoredSchema,
        readAt: start)
    }
  }

  /// Whether a collection could hold objects, unlike `_SCHEMA`, a join table or `system.users`.
  private static func mayBeClass(_ name: String) -> Bool {
    guard name.utf8.first == UInt8(ascii: "_") else {
      return name.utf8.count < 128 && !name.utf8.contains(where: ".$\0".utf8.contains)
    }
    return ["_User", "_Role", "_Session", "_Installation", "_Product"].contains(name)
      || ParseClass.masterOnly.contains(name)
  }

  private func learn(_ name: String, from store: Store) throws(QueryError) -> ParseClass? {
    let names = try store.collectionNames()
    guard names.contains(name) else { return nil }
    var sample = Query()
    if !store.database.isUnchanging { sample.limit = Self.sampleSize }
    var schema = ParseSchema(learningFrom: try store.documents(in: name, sample))
    for table in names {
      let parts = table.split(separator: ":").map(String.init)
      guard parts.count == 3, parts[0] == "_Join", parts[2] == name, name != "_Role" else { continue }
      schema.declare(parts[1], as: .relation(targetClass: try targetClass(ofJoin: table, in: store)))
    }
    return ParseClass(name, schema: schema, permissions: nil, options: options)
  }

  /// A join table does not name the class that it points to, so this is the one that holds its first ids.
  private func targetClass(ofJoin table: String, in store: Store) throws(QueryError) -> String? {
    var sample = Query()
    sample.limit = Self.sampleSize
    let ids = try store.documents(in: table, sample).compactMap { $0["relatedId"]?.stringValue }
    var holders: [String] = []
    for name in try store.collectionNames() where Self.mayBeClass(name) {
      if try !store.documents(in: name, whose: "_id", isAmong: ids).isEmpty { holders.append(name) }
    }
    return holders.count == 1 ? holders[0] : nil
  }
}
