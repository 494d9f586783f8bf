import GeoQuery

/// What a request asks for, as far as its text shows. A request that no server would take has one too.
struct RequestOutline {
  /// What a request uses, for names and for the summary of failures.
  enum Feature: String, CaseIterable {
    case near, polygon, box, circle, include, relation, pattern, count, distinct, sort, paging, filter
    case subquery = "sub-query"
    case fields = "chosen fields"
    case getByID = "get by id"
    case accessControl = "access control"

    var isGeo: Bool { [.near, .polygon, .box, .circle].contains(self) }

    init?(operator name: String) {
      switch name {
      case "$near", "$nearSphere": self = .near
      case "$polygon", "$geoIntersects", "$geometry": self = .polygon
      case "$box": self = .box
      case "$centerSphere", "$center": self = .circle
      case "$inQuery", "$notInQuery", "$select", "$dontSelect": self = .subquery
      case "$relatedTo": self = .relation
      case "$regex", "$text": self = .pattern
      default: return nil
      }
    }
  }

  /// One operator of the filter, or `$eq` for a plain value.
  struct Condition {
    let field: String
    let name: String
    let operand: Value
  }

  let route: ReadRoute?
  /// Those of the body and of the path together, each read as JSON if it is JSON.
  private(set) var parameters = Document()
  private(set) var conditions: [Condition] = []
  private(set) var isMaster = false
  private(set) var isSignedIn = false

  init(_ request: SpecRequest) {
    route = ReadRoute(request.pathParts.route)
    parameters = request.fields ?? Document()
    for (name, text) in request.pathParameters {
      parameters[name] = (try? Value(json: text)) ?? .string(text)
    }
    if let text = parameters[filterKey]?.stringValue, let filter = try? Value(json: text) {
      parameters[filterKey] = filter
    }
    conditions = Self.conditions(in: parameters[filterKey] ?? .null, field: "")
    isMaster = request.header("x-parse-master-key") != nil || parameters["_MasterKey"] != nil
    isSignedIn =
      request.header("x-parse-session-token") != nil || parameters["_SessionToken"] != nil
      || request.header("authorization") != nil
  }

  /// Whether the results have an order of their own: by a sort, or by distance.
  var definesOrder: Bool {
    if route?.action == .distinct, !has("distinct") {
      return parameters.json.contains("sort\"") || parameters.json.contains("geoNear\"")
    }
    return has("order") || has("sort") || near != nil
  }

  var near: Condition? { conditions.first { Feature(operator: $0.name) == .near } }
  var filterKey: String { route?.dialect == .kinvey ? "query" : "where" }

  var features: Set<Feature> {
    var features = Set(conditions.compactMap { Feature(operator: $0.name) })
    if features.isEmpty, !conditions.isEmpty { features.insert(.filter) }
    let signs: [(Feature, Bool)] = [
      (.include, has("include") || has("includeAll")), (.sort, has("order") || has("sort")),
      (.fields, has("keys") || has("excludeKeys") || has("fields")), (.paging, has("skip")),
      (.count, has("count") || route?.action == .count), (.distinct, route?.action == .distinct),
      (.accessControl, isMaster || isSignedIn),
    ]
    if case .get = route?.action { features.insert(.getByID) }
    return features.union(signs.filter(\.1).map(\.0))
  }

  /// Where `object` lies, for a geo query: how far from the centre, or else at which point.
  func place(of object: Value) -> String? {
    guard let condition = conditions.first(where: { Feature(operator: $0.name)?.isGeo == true }) else {
      return nil
    }
    guard let point = object.value(at: condition.field).flatMap(Self.point) else { return nil }
    let center: Value? =
      switch Feature(operator: condition.name) {
      case .near: condition.operand
      case .circle: condition.operand.arrayValue?.first
      default: nil
      }
    guard let meters = center.flatMap(Self.point)?.distance(to: point).meters else {
      return "at \(point.latitude.shortText), \(point.longitude.shortText)"
    }
    return meters < 1000
      ? "\(((meters * 10).rounded() / 10).shortText) m away"
      : "\((meters.rounded() / 1000).shortText) km away"
  }

  /// Whether the parameter is given, and is not empty or off.
  func has(_ name: String) -> Bool {
    parameters[name].map { ![.null, "", "{}", 0, false, [], [:]].contains($0) } ?? false
  }

  static func point(_ value: Value) -> Coordinate? {
    let fields = value.documentValue
    if let inner = fields?["$geometry"] ?? fields?["coordinates"] { return point(inner) }
    let pair = (value.arrayValue ?? [fields?["longitude"], fields?["latitude"]].compactMap(\.self))
      .compactMap(\.doubleValue)
    return pair.count == 2 ? try? Coordinate(latitude: pair[1], longitude: pair[0]) : nil
  }

  private static func conditions(in filter: Value, field: String) -> [Condition] {
    guard let fields = filter.documentValue,
      field.isEmpty || fields.keys.contains(where: { $0.hasPrefix("$") })
    else { return field.isEmpty ? [] : [Condition(field: field, name: "$eq", operand: filter)] }
    return fields.flatMap { key, value -> [Condition] in
      switch key {
      case "$or", "$and", "$nor": (value.arrayValue ?? []).flatMap { conditions(in: $0, field: "") }
      case "$within", "$geoWithin": conditions(in: value, field: field)
      case _ where key.hasPrefix("$"): [Condition(field: field, name: key, operand: value)]
      default: field.isEmpty && !key.isEmpty ? conditions(in: value, field: key) : []
      }
    }
  }
}

extension Value {
  /// The value at a dotted path through objects.
  func value(at path: String) -> Value? {
    path.split(separator: ".").reduce(self) { $0?.documentValue?[String($1)] }
  }
}
