extension Policy {
  /// Creates a policy. A rule that is left out allows everything.
  ///
  /// - Parameters:
  ///   - fields: The only paths, with what lies under them, to filter, sort or return, in their stored
  ///     names. `_id` is always allowed.
  ///   - allowsPatterns: Whether a client may write regular expressions. Tests for a literal prefix, suffix or
  ///     part are always allowed.
  ///   - maxLimit: The largest limit, and the limit of a query that gives none.
  ///   - maxDistance: The largest radius or near bound, and the bound of a near that gives none.
  ///   - maxVertices: The most vertices in all of a query's polygons and GeoJSON together.
  ///   - maxConditions: The most conditions, at any depth. A list of values is one condition.
  ///   - require: A MongoDB filter that every result must also meet. The other rules do not apply to it.
  /// - Throws: `invalid-query` for a negative bound, a bad path, or near in `require`; or what reading
  ///   `require` throws.
  public init(
    fields: [String]? = nil, allowsPatterns: Bool = true, maxLimit: Int? = nil, maxDistance: Distance? = nil,
    maxVertices: Int? = nil, maxConditions: Int? = nil, require: Document? = nil
  ) throws(QueryError) {
    let bounds = [
      ("maxLimit", maxLimit.map(Double.init)), ("maxDistance", maxDistance?.meters),
      ("maxVertices", maxVertices.map(Double.init)), ("maxConditions", maxConditions.map(Double.init)),
    ]
    for case (let rule, let bound?) in bounds where !(bound >= 0 && bound.isFinite) {
      throw QueryError(
        .invalidQuery, "the policy's \(rule) must be finite and zero or more, not \(bound.shortText)",
        hint: "leave the rule out for no bound")
    }
    let fields = try fields.map(Self.allowedFields)
    self.init(requirements: try require.map(Self.requirements) ?? [])
    (self.fields, self.allowsPatterns, self.maxLimit) = (fields, allowsPatterns, maxLimit)
    (maxMeters, self.maxVertices, self.maxConditions) = (maxDistance?.meters, maxVertices, maxConditions)
  }

  /// Returns the policy with `count` as the limit of a query that gives none. `maxLimit` still bounds it.
  ///
  /// - Throws: `invalid-query` if `count` is negative.
  public func defaultLimit(_ count: Int) throws(QueryError) -> Policy {
    guard count >= 0 else {
      throw QueryError(.invalidQuery, "the policy's defaultLimit must be zero or more, not \(count)")
    }
    var policy = self
    policy.defaultLimit = count
    return policy
  }

  /// Returns a policy that allows only what both allow, and requires what either requires.
  public func combined(with other: Policy) -> Policy {
    func stricter<Rule>(_ a: Rule?, _ b: Rule?, _ choose: (Rule, Rule) -> Rule) -> Rule? {
      guard let a, let b else { return a ?? b }
      return choose(a, b)
    }
    guard self != other else { return self }
    var both = self
    both.fields = stricter(fields, other.fields) { $0.intersection($1) }
    both.allowsPatterns = allowsPatterns && other.allowsPatterns
    both.maxLimit = stricter(maxLimit, other.maxLimit, min)
    both.defaultLimit = stricter(defaultLimit, other.defaultLimit, min)
    both.maxMeters = stricter(maxMeters, other.maxMeters, min)
    both.maxVertices = stricter(maxVertices, other.maxVertices, min)
    both.maxConditions = stricter(maxConditions, other.maxConditions, min)
    if !requirements.isEmpty, !other.requirements.isEmpty {
      let present = Set(requirements)
      both.requirements += other.requirements.filter { !present.contains($0) }
    } else {
      both.requirements += other.requirements
    }
    return both
  }

  /// What applies where both do.
  package static func both(_ one: Policy?, _ other: Policy?) -> Policy? {
    one.map { other.map($0.combined(with:)) ?? $0 } ?? other
  }

  /// The policy without its rules on the limit, for a read that must not be cut short, such as a sub-query.
  package var withoutPaging: Policy {
    var policy = self
    (policy.maxLimit, policy.defaultLimit) = (nil, nil)
    return policy
  }

  /// A policy that has only this one's `require`, if it has one.
  var requirementsAlone: Policy? { requirements.isEmpty ? nil : Policy(requirements: requirements) }

  private static func allowedFields(_ names: [String]) throws(QueryError) -> AllowedFields {
    do {
      return AllowedFields(try names.map(FieldPath.init(strict:)))
    } catch {
      throw error.at("the policy's fields")
    }
  }

  private static func requirements(_ filter: Document) throws(QueryError) -> [FilterNode] {
    do throws(QueryError) {
      let query = try Query(MongoQuery(filter: filter))
      guard query.near == nil else {
        throw QueryError(
          .invalidQuery, "near cannot be required, because a client's query may have its own",
          hint: "require a circle, with $geoWithin and $centerSphere")
      }
      return query.root.conjuncts
    } catch {
      throw error.at("the policy's require")
    }
  }
}

extension QueryError {
  /// The error for a query that breaks `rule`, which is a key of the policy.
  static func breach(of rule: String, _ cause: String, hint: String) -> QueryError {
    QueryError(.forbidden, "\(cause) (policy rule '\(rule)')", hint: hint)
  }
}
