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
    /// The same, where only the ids are needed.
    case ids
  }

  struct Results {
    var view: ClassView
    var objects: [Document] = []
    var count: Int?
  }

  let service: ParseService
  let store: Store
  let caller: ParseCaller
  private var subqueryCount = 0

  init(_ service: ParseService, store: Store, caller: ParseCaller) {
    self.service = service
    self.store = store
    self.caller = caller
  }

  /// The policy of the whole app, unless the caller is master.
  var appPolicy: Policy? { caller.isMaster ? nil : service.options.policy }

  func parseClass(named name: String) throws(QueryError) -> ParseClass? {
    try service.catalog.parseClass(named: name, in: store)
  }

  func view(of parseClass: ParseClass, isIncluded: Bool = false) -> ClassView {
    ClassView(parseClass, for: caller, fileURLPrefix: service.fileURLPrefix, isIncluded: isIncluded)
  }

  func find(in className: String, _ parameters: ParseParameters, for purpose: Purpose) throws -> Results {
    var className = className
    if let key = parameters.redirectClassNameForKey,
      case .relation(let target?) = try parseClass(named: className)?.schema.type(of: key)
    {
      className = target
    }
    guard let parseClass = try parseClass(named: className) else {
      guard caller.isMaster else {
        throw ParseFailure(.operationForbidden, "there is no class \(className.quoted) for this user to read")
      }
      let empty = ParseClass(className, schema: ParseSchema(), permissions: nil, options: service.options)
      return Results(view: view(of: empty), count: parameters.count ? 0 : nil)
    }
    try parseClass.admit(caller, isByID: purpose == .get)
    var results = Results(view: view(of: parseClass))

    let constraints = try resolvingSubqueries(in: parameters.where)
    try constraints.forEachConstraint { key, _ in try results.view.checkUse(ofKey: key) }
    guard parameters.limit != 0 || parameters.count else { return results }
    var query = ParseQuery(where: constraints, rules: .server)
    query.order = try order(parameters.order, in: results.view)

    var resolved: Document?
    /// The query as the engine runs it. Its form is judged only after the permission, as on Parse Server.
    func read(_ query: ParseQuery) throws -> Query {
      var query = query
      if resolved == nil { try constraints.checkParseForm(checksKeys: !caller.isMaster) }
      query.where = try resolved ?? resolvingRelations(in: constraints, of: parseClass)
      resolved = query.where
      return try Query(query, schema: parseClass.schema, checksKeys: !caller.isMaster)
    }

    let operation: ClassPermissions.Operation = purpose == .get || constraints.isIDAlone ? .get : .find
    if parameters.limit != 0, case .objects(let policy) = try parseClass.reach(of: caller, in: operation) {
      query.skip = parameters.skip
      if purpose == .ids { query.keys = [] }
      let limit = purpose == .find ? try limit(asked: parameters.limit) : .max
      results.objects = try objects(in: parseClass, matching: read(query), atMost: limit, under: policy)
    }
    guard parameters.count else { return results }
    results.count = 0
    if case .objects(let policy) = try parseClass.reach(of: caller, in: .count) {
      (query.count, query.limit) = (true, 0)
      results.count = try store.count(in: className, read(query), under: withAppPolicy(policy))
    }
    return results
  }

  func objects(in parseClass: ParseClass, matching query: Query, atMost limit: Int, under policy: Policy?)
    throws
    -> [Document]
  {
    // MongoDB would fail for want of a geo index, which such a field never has.
    if let near = query.near, !parseClass.mayHoldLocations(at: near.path) { return [] }
    var query = query
    query.limit = min(limit, RequestLimits.objects + 1)
    let objects = try store.documents(in: parseClass.name, query, under: withAppPolicy(policy))
    guard objects.count <= RequestLimits.objects else {
      throw Overrun.work(
        "a query on \(parseClass.name.quoted) finds more than \(RequestLimits.objects) objects; narrow it")
    }
    return objects
  }

  /// Counts one sub-query or constraint on a relation against the request's limit.
  func countSubquery() throws(Overrun) {
    subqueryCount += 1
    guard subqueryCount <= RequestLimits.subqueries else {
      throw .work(
        "the request has more than \(RequestLimits.subqueries) sub-queries and relation constraints")
    }
  }

  /// The policy's limit bounds what a reply lists, in ``limit(asked:)``. It must not cut a sub-query short.
  private func withAppPolicy(_ policy: Policy?) -> Policy? {
    guard let app = appPolicy?.withoutPaging else { return policy }
    return policy.map { app.combined(with: $0) } ?? app
  }

  private func limit(asked: Int?) throws(ParseFailure) -> Int {
    let (policy, options) = (appPolicy, service.options)
    let limit = min(asked ?? policy?.defaultLimit ?? options.defaultLimit, options.maxLimit ?? .max)
    guard let bound = policy?.maxLimit, limit > bound else { return limit }
    guard asked != nil else { return bound }
    throw ParseFailure(
      .operationForbidden, "the limit is \(limit), and at most \(bound) is allowed (policy rule 'maxLimit')")
  }

  /// The order without the keys that the class lacks.
  private func order(_ items: [String], in view: ClassView) throws -> String {
    try items.filter { item in
      let key = item.hasPrefix("-") ? String(item.dropFirst()) : item
      if key == "_created_at" || key == "_updated_at" { return true }
      guard key.withBytes(ParseSchema.isValidKey) || key == "ACL" else { throw ParseFailure.invalidKey(key) }
      try key.withBytes(view.checkUse)
      return key != "ACL" && view.parseClass.schema.type(of: key.firstPart) != nil
    }.joined(separator: ",")
  }
}
