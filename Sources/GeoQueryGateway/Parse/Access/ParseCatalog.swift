import GeoQuery
import Synchronization

/// The classes of an app, and which of them have triggers. What a server holds is read again for each request.
///
/// A class is defined by `_SCHEMA`, else by the options. Any other collection has unknown permissions, and is a class
/// only if the app is public.
final class ParseCatalog: Sendable {
  private let database: AppDatabase
  private let inference: ParseClassInference
  /// For the collections of a database that cannot change.
  private let cached: [ExactString: Memo<ParseClass?>]
  private let cachedHooks = Memo<Set<String>>()
  /// Classes once seen in `_SCHEMA`. They stay non-public if their entry vanishes, as during a restore.
  private let onceDefined = Mutex<Set<String>>([])

  private var options: Gateway.Options { database.options }

  init(_ database: AppDatabase) {
    self.database = database
    inference = ParseClassInference(database)
    let names = database.isUnchanging ? database.namesInMemory : []
    cached = Dictionary(uniqueKeysWithValues: names.map { (ExactString($0), Memo()) })
  }

  /// The class called `name`, if it is defined, or if `caller` may read the collection without a definition.
  func parseClass(named name: String, for caller: ParseCaller, in store: Store) throws -> ParseClass? {
    if let defined = try definedClass(named: name, in: store) { return defined }
    guard options.isPublic || caller.isMaster, case let names = try database.collectionNames(),
      options.isPublic || !names.contains("_SCHEMA"), isUndefinedClass(name, among: names)
    else { return nil }
    return ParseClass(
      name, schema: try inference.schema(of: name, for: caller, in: store), permissions: .open,
      audit: try database.audit(of: name, within: store.budget), options: options)
  }

  /// The fields that `_SCHEMA` or the options give the class called `name`.
  func definedSchema(of name: String, in store: Store) throws(QueryError) -> ParseSchema? {
    try definedClass(named: name, in: store)?.schema
  }

  private func definedClass(named name: String, in store: Store) throws(QueryError) -> ParseClass? {
    func read() throws(QueryError) -> ParseClass? {
      guard let definition = try definition(of: name, in: store) else { return nil }
      let unstated = options.isPublic ? ClassPermissions.open : nil
      return ParseClass(
        name, schema: definition.schema,
        permissions: definition.statesPermissions ? ClassPermissions(definition.permissions) : unstated,
        audit: try database.audit(of: name, within: store.budget), options: options)
    }
    guard let memo = cached[ExactString(name)] else { return try read() }
    return try memo.value(read)
  }

  /// What `_SCHEMA`, or else the options, say of the class called `name`.
  private func definition(of name: String, in store: Store) throws(QueryError) -> ParseClassDefinition? {
    // A public app reads every class, to remember any that later vanish.
    let query = options.isPublic ? Query() : Query(whose: "_id", isAmong: [.string(name), .null])
    let stored = try storedDefinitions(query, in: store).filter { $0.name.isBytewiseEqual(to: name) }
    guard stored.allSatisfy({ $0.permissions == stored[0].permissions }) else {
      throw QueryError(
        .invalidData, "_SCHEMA: the class \(name.quoted) is defined twice, with different permissions")
    }
    return stored.last ?? options.classes.last { $0.name.isBytewiseEqual(to: name) }
  }

  /// The names of all the classes that are defined.
  func definedNames(in store: Store) throws(QueryError) -> [String] {
    (try storedDefinitions(Query(), in: store) + options.classes).map(\.name)
  }

  /// Fails for an empty `_SCHEMA`, and for a `require` that names a field as clients do, and so would not see it.
  func requireUsableDefinitions(in store: Store) throws(QueryError) {
    let stored = try storedDefinitions(Query(), in: store)
    if stored.isEmpty, try database.hasCollection(named: "_SCHEMA") {
      throw QueryError(.invalidData, "_SCHEMA defines no class", hint: "export it again")
    }
    for definition in stored + options.classes {
      for name in options.policy(in: definition.name)?.requiredPaths.map(\.root) ?? [] {
        let isPointer = definition.schema.type(of: name)?.isPointer == true
        let storedName = isPointer ? "_p_" + name : ParseStorage.storageName(name)
        guard storedName != name else { continue }
        throw QueryError(
          .invalidQuery,
          "a policy requires \(name.quoted), which \(definition.name.quoted) stores as \(storedName.quoted)",
          hint: "write the stored name and the stored value")
      }
    }
  }

  /// The classes that have triggers which are webhooks.
  func hookedClasses(in store: Store) throws(QueryError) -> Set<String> {
    func read() throws(QueryError) -> Set<String> {
      let triggers = try store.documents(in: "_Hooks", Query()).filter {
        $0["functionName"] ?? .null == .null
      }
      let names = triggers.compactMap { $0["className"]?.stringValue }
      guard names.count == triggers.count else {
        throw QueryError(
          .invalidData, "_Hooks: a record names no function and no class",
          hint: "export it with mongodump or mongoexport")
      }
      return Set(names)
    }
    return try database.isUnchanging ? cachedHooks.value(read) : read()
  }

  /// Whether a collection could hold objects, and no schema is known to cover it.
  func isUndefinedClass(_ name: String, among collections: [String]) -> Bool {
    guard collections.contains(where: name.isBytewiseEqual), Self.mayBeClass(name) else { return false }
    return !Self.prefixes(ofSchemasAmong: collections).contains(where: name.hasPrefix)
      && !onceDefined.withLock { $0.contains(name) }
  }

  /// The values of `collectionPrefix` under which other apps, or this one, keep their schemas.
  static func prefixes(ofSchemasAmong collections: [String]) -> [String] {
    collections.filter { $0 != "_SCHEMA" && $0.hasSuffix("_SCHEMA") }.map {
      String($0.dropLast("_SCHEMA".count))
    }
  }

  /// Whether the name is not that of a join table, of `system.users`, or of a system class under some prefix.
  static func mayBeClass(_ name: String) -> Bool {
    ParseClass.system.contains(name)
      || name.utf8.count < 128 && !name.hasPrefix("_") && !name.utf8.contains(where: ".:$\0".utf8.contains)
        && !ParseClass.system.union(ParseClass.masterOnly).contains(where: name.hasSuffix)
  }

  private func storedDefinitions(_ query: Query, in store: Store) throws(QueryError) -> [ParseClassDefinition]
  {
    let documents = try store.documents(in: "_SCHEMA", query)
    do throws(QueryError) {
      // An empty object, which closes a class, is lost if split into columns.
      let columns = documents.isEmpty ? [] : try database.statedSchema(of: "_SCHEMA").columns
      if !columns.isEmpty, columns.filter({ $0.hasPrefix("_metadata") }) != ["_metadata"] {
        throw QueryError(
          .invalidData, "a table holds the permissions only in one column '_metadata'",
          hint: "export it as JSON or BSON")
      }
      let definitions = try ParseClassDefinition.list(documents)
      if options.isPublic { onceDefined.withLock { $0.formUnion(definitions.map(\.name)) } }
      return definitions
    } catch {
      throw error.at("_SCHEMA")
    }
  }
}
