import GeoQuery

/// The reads of one request. A find, a sub-query and an include all pass the same checks here, in Parse Server's
/// order.
final class ParseReading {
  /// What a find is for, which decides its permission and its limit.
  enum Purpose {
    case find
    /// A get by id or an include, which needs the permission `get` however many ids it has.
    case get
    /// A sub-query or a distinct, which has no limit of its own.
    case all
  }

  struct Results {
    var view: ClassView
    var objects: [Document] = []
    var count: Int?
  }

  let store: Store
  let caller: ParseCaller
  let request: Gateway.Request
  let meter: ReplyMeter
  private let catalog: ParseCatalog
  /// The classes that have triggers.
  private let triggered: Set<String>
  /// A request sees one state of each class.
  private var classes: [ExactString: ParseClass?] = [:]
  private var subqueryCount = 0

  init(
    _ catalog: ParseCatalog, store: Store, caller: ParseCaller, triggered: Set<String>,
    request: Gateway.Request
  ) {
    (self.catalog, self.store, self.caller, self.triggered, self.request) = (
      catalog, store, caller, triggered, request
    )
    meter = ReplyMeter(store.budget)
  }

  var options: Gateway.Options { store.database.options }

  /// The operator's policy for a class, unless the caller is master.
  func appPolicy(of parseClass: ParseClass) -> Policy? {
    caller.isMaster ? nil : options.policy(in: parseClass.name)
  }

  func parseClass(named name: String) throws -> ParseClass? {
    if let known = classes[ExactString(name)] { return known }
    let found = try catalog.parseClass(named: name, for: caller, in: store)
    classes[ExactString(name)] = found
    return found
  }

  func requireNoTriggers(on name: String) throws(Declined) {
    if triggered.contains(name) { throw .triggers(on: name) }
  }

  func find(in className: String, _ parameters: ParseParameters, for purpose: Purpose) throws -> Results {
    var className = className
    try requireNoTriggers(on: className)
    if let key = parameters.redirectClassNameForKey,
      case .relation(let target?) = try parseClass(named: className)?.schema.type(of: key)
    {
      className = target
      try requireNoTriggers(on: className)
    }
    if caller.seesInternalFields, className == "_User" || className == "_Session" {
      throw Declined("this server sends no internal fields")
    }
    guard let parseClass = try parseClass(named: className) else {
      return Results(
        view: view(of: try emptyClass(named: className, for: purpose)), count: parameters.count ? 0 : nil)
    }
    try parseClass.admit(caller, isByID: purpose == .get)
    if let reason = parseClass.misreading { throw Declined(reason) }
    var results = Results(view: view(of: parseClass))

    let constraints = try resolvingSubqueries(in: parameters.where)
    try constraints.forEachConstraint { key, _ in try results.view.checkUse(ofKey: key) }
    guard parameters.limit != 0 || parameters.count else { return results }
    var query = ParseQuery(where: constraints, rules: .server)
    query.order = try order(parameters.order, in: results.view)

    var resolved: Document?
    /// The query as the engine runs it. It is validated after the permission check, as on Parse Server.
    func read(_ query: ParseQuery, limit: Int) throws -> Query {
      var query = query
      query.where = try resolved ?? resolve(constraints, of: parameters, in: parseClass, limit: limit)
      resolved = query.where
      do {
        return try store.read(
          .parse(query, parseClass.schema, checksKeys: !caller.isMaster), under: appPolicy(of: parseClass))
      } catch {
        guard error.code != .limit, query.where.hasMalformedConstraint(in: parseClass.schema) else {
          throw error
        }
        throw ParseFailure(.invalidJSON, error.clientMessage)
      }
    }

    let operation: ClassPermissions.Operation = purpose == .get || constraints.isIDAlone ? .get : .find
    if parameters.limit != 0, case .objects(let policy) = try parseClass.reach(of: caller, in: operation) {
      query.skip = parameters.skip
      let limit = purpose == .find ? try limit(asked: parameters.limit, in: parseClass) : .max
      let fields =
        store.database.isUnchanging
        ? nil : KeySelection(parameters, schema: parseClass.schema).storedFields(of: parseClass)
      results.objects = try objects(
        in: parseClass, matching: read(query, limit: limit), atMost: limit, under: policy, using: fields)
    }
    guard parameters.count else { return results }
    guard case .objects(let policy) = try parseClass.reach(of: caller, in: .count) else {
      throw Declined("Parse Server has an answer of its own to an anonymous count under pointer permissions")
    }
    (query.count, query.limit) = (true, 0)
    results.count = try store.count(
      in: className, read(query, limit: .max), under: withAppPolicy(policy, of: parseClass))
    return results
  }

  func objects(
    in parseClass: ParseClass, matching query: Query, atMost limit: Int, under policy: Policy?,
    using fields: Projection? = nil
  ) throws -> [Document] {
    // MongoDB would fail without a geo index, which such a field never has.
    if let near = query.near, !parseClass.mayHoldLocations(at: near.path) { return [] }
    var query = query
    query.limit = min(limit, RequestLimits.objects + 1)
    let objects = try store.documents(
      in: parseClass.name, query, under: withAppPolicy(policy, of: parseClass), using: fields)
    guard objects.count <= RequestLimits.objects else {
      throw LimitExceeded.work(
        "a query on \(parseClass.name.quoted) finds more than \(RequestLimits.objects) objects; narrow it")
    }
    return objects
  }

  /// An empty substitute for a missing class, where the old server returns no results.
  ///
  /// - Throws: code 119 if it refuses the caller, or if the data has a collection whose permissions are unknown.
  private func emptyClass(named name: String, for purpose: Purpose) throws -> ParseClass {
    let empty = ParseClass(
      name, schema: ParseSchema(), permissions: .open, audit: RecordAudit(options), options: options)
    if caller.isMaster {
      guard !ParseClass.masterOnly.contains(name), try !store.database.hasCollection(named: name) else {
        throw Declined("this server has no definition of \(name.quoted)")
      }
      return empty
    }
    guard options.allowsClientClassCreation || ParseClass.system.contains(name), !name.hasPrefix("_Join:"),
      try !store.database.hasCollection(named: name)
    else {
      throw ParseFailure(
        .operationForbidden, "there is no class \(name.quoted) whose permissions let this user read")
    }
    try empty.admit(caller, isByID: purpose == .get)
    return empty
  }

  /// Checks the form of `constraints`, whose sub-queries have run, and replaces those on relations.
  private func resolve(
    _ constraints: Document, of parameters: ParseParameters, in parseClass: ParseClass, limit: Int
  ) throws
    -> Document
  {
    try constraints.checkParseKeys(checksNames: !caller.isMaster)
    try ServerBugs(schema: parseClass.schema, counts: parameters.count).decline(parameters.where)
    // Parse Server puts the caller's ACL in the place of a client's own `_rperm`.
    var constraints = constraints
    if !caller.isMaster { constraints["_rperm"] = nil }
    // Ordered by `createdAt`, Parse Server takes its page of a relation's rows before it filters them.
    let pagesJoin = parameters.order.contains { $0 == "createdAt" || $0 == "-createdAt" }
    return try resolvingRelations(
      in: constraints, of: parseClass, maxMembers: !pagesJoin ? .max : parameters.skip > 0 ? 0 : limit)
  }

  /// Counts one sub-query or constraint on a relation against the request's limit.
  func countSubquery() throws(LimitExceeded) {
    subqueryCount += 1
    guard subqueryCount <= RequestLimits.subqueries else {
      throw .work(
        "the request has more than \(RequestLimits.subqueries) sub-queries and relation constraints")
    }
  }

  /// The policy's limit bounds what a reply lists, in ``limit(asked:in:)``. It must not cut a sub-query short.
  private func withAppPolicy(_ policy: Policy?, of parseClass: ParseClass) -> Policy? {
    Policy.both(appPolicy(of: parseClass)?.withoutPaging, policy)
  }

  private func limit(asked: Int?, in parseClass: ParseClass) throws(QueryError) -> Int {
    let asked = asked.map { min($0, options.maxLimit ?? .max) }
    return try appPolicy(of: parseClass)?.limit(asked: asked, otherwise: options.defaultLimit) ?? asked
      ?? options.defaultLimit
  }

  /// The order without the keys that the class is known to lack.
  private func order(_ items: [String], in view: ClassView) throws -> String {
    try items.filter { item in
      let key = item.hasPrefix("-") ? String(item.dropFirst()) : item
      if key == "_created_at" || key == "_updated_at" { return true }
      if key == "$score" { throw Declined("$score needs a text index") }
      guard ParseSchema.isValidKey(key) || key == "ACL" else { throw ParseFailure.invalidKey(key) }
      try view.checkUse(ofKey: key)
      let schema = view.parseClass.schema
      return key != "ACL" && (!schema.isComplete || schema.type(of: key.firstPart) != nil)
    }.joined(separator: ",")
  }
}
