extension Filter {
  /// What a filter means at its top, whichever dialect and spelling it came in.
  ///
  /// Later versions may add cases, so a `switch` outside this package needs `@unknown default`.
  @nonexhaustive public enum Node: Sendable {
    /// `a AND b`. With no operands, every document passes.
    case all([Filter])
    /// `a OR b`. With no operands, none does.
    case any([Filter])
    /// `NOT stars >= 4`. Unlike `stars < 4`, this keeps documents that have no `stars`.
    case not(Filter)
    /// `stars >= 4`: the value at the path meets the condition.
    case field(FieldPath, Condition)
    /// `{$elemMatch: {$gt: 2}}`: an array's element itself meets the condition. It occurs only inside
    /// ``Filter/Condition/element(_:)``, and not beside a test of a field.
    case itself(Condition)
    /// `{$expr: …}`: the expression is true of the document. It cannot stand inside ``Filter/Condition/element(_:)``.
    case expression(QueryExpression)
    /// The filter holds a mistake, which translating or running its query throws.
    case invalid(QueryError)
  }

  /// A test of one value, by MongoDB's rules. Most also pass if the value is an array and an element passes.
  ///
  /// Later versions may add cases, so a `switch` outside this package needs `@unknown default`.
  @nonexhaustive public enum Condition: Sendable {
    /// `stars >= 4`. The value is data, whatever it looks like. Null equals a missing field, and `notEqual` is
    /// the exact opposite of `equal`.
    case compare(Comparison, Value)
    /// `stars IN {4, 5}`: it equals one of these.
    case oneOf([Value])
    /// `name BEGINSWITH[c] 'caf'`, or a pattern that is only literal text.
    case text(TextMatch)
    /// `{$regex: …}`: a regular expression in PCRE2's syntax, with MongoDB's options, finds a match.
    case pattern(String, options: String)
    /// `{$exists: true}`: the field is there, even as null.
    case exists
    /// `tags.@count == 2`: it is an array of this length.
    case size(Int)
    /// `{$type: […]}`: it has one of these types.
    case type([TypeName])
    /// `{$mod: [divisor, remainder]}`.
    case modulo(divisor: Int64, remainder: Int64)
    /// `{$bitsAllSet: […]}` and its three siblings, by bit position.
    case bits(BitTest, positions: [Int])
    /// `{$elemMatch: …}`: it is an array, and one element passes all of the filter. Unless the filter
    /// ``Filter/testsElementItself``, only objects and arrays are tried, and an array's keys are its positions.
    case element(Filter)
    /// `_geoloc = %@` with a shape, or `{$geoWithin: …}`: a location lies wholly inside.
    case within(GeoShape)
    /// `{$geoIntersects: …}`: a location shares a point with the geometry.
    case intersects(Geometry)
  }

  /// Creates the filter that `node` describes. A mistake in it is thrown when the query is translated or run.
  public init(_ node: Node) {
    switch node {
    case .all(let operands): self = .all(operands)
    case .any(let operands): self = .any(operands)
    case .not(let operand): self = !operand
    case .field(let path, let condition): self.init(condition, at: path)
    case .itself(let condition): self.init(condition, at: nil)
    case .expression(let test):
      do { self.init(root: .expression(try test.checked())) } catch { self.init(builderError: error) }
    case .invalid(let error): self.init(builderError: error)
    }
  }

  /// Whether it tests an array's element itself, and not the element's fields.
  public var testsElementItself: Bool { (try? root())?.testsElementItself == true }

  /// The filters directly under this one: the operands of AND, OR and NOT, or the test of an array's elements.
  public var children: [Filter] {
    switch node {
    case .all(let operands), .any(let operands): operands
    case .not(let operand), .field(_, .element(let operand)), .itself(.element(let operand)): [operand]
    case .field, .itself, .expression, .invalid: []
    }
  }

  /// Calls `visit` with every node, a parent before its children.
  public func walk<Failure>(_ visit: (Node) throws(Failure) -> Void) throws(Failure) {
    try visit(node)
    for child in children { try child.walk(visit) }
  }

  /// Returns the filter with each node that `replacement` answers for replaced, from the top down.
  ///
  /// A replacement is not searched again. What is not replaced keeps its spelling. Inside
  /// ``Condition/element(_:)``, paths start at the element.
  ///
  ///     filter.rewriting { node in
  ///       guard case .field(let path, .exists) = node else { return nil }
  ///       return Field(path.text) != Value.null
  ///     }
  public func rewriting<Failure>(_ replacement: (Node) throws(Failure) -> Filter?) throws(Failure) -> Filter {
    // Do not rewrite an invalid filter: that could discard its error.
    (try? root()) == nil ? self : try rewritten(replacement) ?? self
  }

  /// `nil` if nothing changes.
  private func rewritten<Failure>(_ replacement: (Node) throws(Failure) -> Filter?) throws(Failure) -> Filter?
  {
    let node = node
    if let replaced = try replacement(node) { return replaced }
    var (children, hasChanged) = (children, false)
    for index in children.indices {
      guard let child = try children[index].rewritten(replacement) else { continue }
      (children[index], hasChanged) = (child, true)
    }
    guard hasChanged else { return nil }
    return switch node {
    case .all: .all(children)
    case .any: .any(children)
    case .not: !children[0]
    case .field(let path, _): Filter(.field(path, .element(children[0])))
    case .itself: Filter(.itself(.element(children[0])))
    case .expression, .invalid: self
    }
  }
}
