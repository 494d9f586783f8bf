extension KinveyPredicate {
  /// The predicate that means exactly `filter`, if there is one. `level` counts the subqueries around it.
  init?(_ filter: FilterNode, level: Int = 0) {
    let predicate: KinveyPredicate? =
      switch filter {
      case .field(let path, let conditions):
        Self.all(conditions, on: Subject(parts: path.parts, level: level))
      case .itself(let conditions): Self.all(conditions, on: Subject(parts: [], level: level))
      case .nearPlace: .and([])
      case .expression: nil
      case .and(let nodes, _): Self.each(nodes, level).map(Self.and)
      case .or(let nodes): Self.each(nodes, level).map(Self.or)
      case .nor(let nodes): Self.each(nodes, level).map { .not(.or($0)) }
      }
    guard let predicate else { return nil }
    self = predicate
  }

  private static func each(_ nodes: [FilterNode], _ level: Int) -> [KinveyPredicate]? {
    var predicates: [KinveyPredicate] = []
    for node in nodes {
      guard let predicate = KinveyPredicate(node, level: level) else { return nil }
      predicates.append(predicate)
    }
    return predicates
  }

  private static func all(_ conditions: [Condition], on subject: Subject) -> KinveyPredicate? {
    each(conditions, on: subject).map(Self.and)
  }

  private static func each(_ conditions: [Condition], on subject: Subject) -> [KinveyPredicate]? {
    var predicates: [KinveyPredicate] = []
    for condition in conditions {
      let predicate =
        switch condition {
        case .not(let inner): all(inner, on: subject).map(Self.not)
        case .element(let test): subquery(test, on: subject)
        case .allElements(let tests): all(tests.map(Condition.element), on: subject)
        default: simple(condition, on: subject)
        }
      guard let predicate else { return nil }
      predicates.append(predicate)
    }
    return predicates
  }

  private static func subquery(_ test: FilterNode, on subject: Subject) -> KinveyPredicate? {
    let level = subject.level + 1
    // A filter passes only elements that are objects or arrays, and a subquery says so only by naming a field.
    guard test.testsElementItself || !test.paths.isEmpty, let inner = KinveyPredicate(test, level: level),
      let (text, arguments) = subject.spelling
    else { return nil }
    return .subquery("SUBQUERY(\(text), $x\(level), ", arguments, inner)
  }

  private static func simple(_ condition: Condition, on subject: Subject) -> KinveyPredicate? {
    switch condition {
    case .equals(let value): return subject.compared(" ==", withData: value)
    case .compare(let comparison, let value, _): return subject.compared(symbol(comparison), withData: value)
    case .oneOf(let members): return anyOf(members, on: subject)
    case .noneOf(let members): return anyOf(members, on: subject).map(Self.not)
    case .allOf(let members): return members.isEmpty ? .or([]) : all(members.map(\.condition), on: subject)
    case .matches(let pattern): return matching(pattern, on: subject)
    case .size(let count): return subject.compared(".@count ==", with: Value(count))
    case .exists(let exists):
      // `!= nil` is not `$exists`, which a null passes. But a count can test that an index exists.
      guard let position = subject.parts.last.flatMap(Subject.position) else { return nil }
      let array = Subject(parts: subject.parts.dropLast(), level: subject.level)
      return array.compared(exists ? ".@count >" : ".@count <=", with: .int32(position))
    case .within(let shape): return argument(for: shape).flatMap { subject.compared(" ==", with: $0) }
    case .type, .modulo, .bits, .intersects: return nil
    case .not, .element, .allElements: return all([condition], on: subject)
    }
  }

  private static func symbol(_ comparison: Comparison) -> String {
    switch comparison {
    case .equal: " =="
    case .notEqual: " !="
    case .less: " <"
    case .lessOrEqual: " <="
    case .greater: " >"
    case .greaterOrEqual: " >="
    }
  }

  private static func anyOf(_ members: [Member], on subject: Subject) -> KinveyPredicate? {
    var (values, patterns) = ([Value](), [Condition]())
    for member in members {
      if case .value(let value) = member { values.append(value) } else { patterns.append(member.condition) }
    }
    guard let listed = subject.compared(" IN", withData: .array(values)),
      let matched = each(patterns, on: subject)
    else { return nil }
    return .or(values.isEmpty && !matched.isEmpty ? matched : [listed] + matched)
  }

  private static func argument(for shape: GeoShape) -> Value? {
    switch shape {
    case .circle(let circle):
      return
        (circle.radius.meters.isFinite ? circle : try? Circle(center: circle.center, radius: .radians(4)))?
        .kinveyArgument
    case .polygon(let points): return try? FlatPolygon(points.map(Coordinate.init)).kinveyArgument
    // A flat polygon includes its horizontal and vertical edges, just as a box does.
    case .box(let a, let b):
      return argument(for: .polygon([a, PlanarPoint(x: b.x, y: a.y), b, PlanarPoint(x: a.x, y: b.y)]))
    case .geometry(let geometry): return geometry.kinveyArgument
    case .disc: return nil
    }
  }

  // MARK: Patterns

  private static func matching(_ pattern: TextPattern, on subject: Subject) -> KinveyPredicate? {
    guard let literal = pattern.literal else {
      let option = pattern.options.contains("i") ? "[c]" : ""
      return wholeString(pattern).flatMap { subject.compared(" MATCHES" + option, with: .string($0)) }
    }
    let name =
      literal.end == .open
      ? (literal.isAnchoredAtStart ? " BEGINSWITH" : " CONTAINS")
      : (literal.isAnchoredAtStart ? " ==" : " ENDSWITH")
    let texts =
      literal.end == .endOfTextOrFinalNewline ? [literal.text, literal.text + "\n"] : [literal.text]
    let tests = texts.compactMap {
      subject.compared(name + (literal.ignoresCase ? "[c]" : ""), with: .string($0))
    }
    return tests.isEmpty ? nil : .or(tests)
  }

  /// A pattern that matches a whole string exactly when `pattern` matches part of it, case aside.
  private static func wholeString(_ pattern: TextPattern) -> String? {
    let (source, flags) = (pattern.source, pattern.options.filter("msx".contains))
    // Verbs and recursion into the whole pattern would see the wrapping.
    let seesWrapping = ["(*", "(?R", "(?0", #"\g<0"#, #"\g'0"#].contains {
      source.utf8.firstRange(of: $0.utf8) != nil
    }
    guard !seesWrapping else { return nil }
    if flags.isEmpty, source.utf8.starts(with: "^(?:".utf8), source.utf8.suffix(3).elementsEqual(#")\z"#.utf8)
    {
      let inner = String(Substring(source.utf8.dropFirst(4).dropLast(3)))
      if (try? TextPattern(inner)) != nil { return inner }
    }
    return "(?s:.*?)(?\(flags):\(source))(?s:.*)"
  }
}

/// The left side of a comparison: a path from the document, or from the element of a subquery.
private struct Subject {
  var parts: [String]
  var level: Int

  /// The path's text, and the argument of its `%K` if it needs one.
  var spelling: (text: String, arguments: [Value])? {
    var text = level == 0 ? "" : "$x\(level)"
    for part in parts {
      if !text.isEmpty, Self.position(part) != nil {
        text += "[\(part)]"
      } else if part.utf8.first?.isDigit == false, part.utf8.allSatisfy(\.isIdentifierPart) {
        text += (text.isEmpty ? "" : ".") + (part.withBytes(KinveyKeyword.init) == nil ? "" : "#") + part
      } else {
        let key = parts.joined(separator: ".")
        return level == 0 && KinveyBindings.isKey(key) ? ("%K", [.string(key)]) : nil
      }
    }
    return text.isEmpty ? nil : (text, [])
  }

  static func position(_ part: String) -> Int32? {
    Int32(part).flatMap { $0 >= 0 && String($0) == part ? $0 : nil }
  }

  func compared(_ relation: String, with argument: Value) -> KinveyPredicate? {
    spelling.map { .comparison("\($0.text)\(relation) %@", $0.arguments + [argument]) }
  }

  /// `nil` for data that would be read back as a shape, or as the text of a date.
  func compared(_ relation: String, withData value: Value) -> KinveyPredicate? {
    let isMisread = value.withPacked {
      $0.firstNested { $0.kind == .date || KinveyConstant.isShape($0) } != nil
    }
    return isMisread ? nil : compared(relation, with: value)
  }
}
