import GeoQuery

/// When an answer counts as the expected one.
enum Agreement {
  private static let relativeTolerance = 1e-12

  /// Values agree as MongoDB compares them, so `5` is `5.0`, and the order of keys counts. In
  /// documents a double may be rounded, because a distance differs in its last digits between machines.
  static func matches(for kind: ResultKind, _ expected: Value, _ actual: Value) -> Bool {
    switch kind {
    case .ids: sorted(expected).order(to: sorted(actual)) == 0
    case .order, .count: expected.order(to: actual) == 0
    case .documents: expected.withPacked { expected in actual.withPacked { isClose(expected, $0) } }
    case .distances: expected.arrayValue?.elementsEqual(actual.arrayValue ?? [.null], by: isRounding) == true
    }
  }

  /// A distance holds to the decimals that it is written with, down to a millimetre.
  private static func isRounding(_ written: Value, _ actual: Value) -> Bool {
    guard let written = written.doubleValue, let actual = actual.doubleValue else { return false }
    let scale = [1.0, 10, 100].first { (written * $0).rounded() / $0 == written } ?? 1000
    return abs(written - actual) <= 0.5 / scale + 0.000_6
  }

  /// The dialect's own keys may come in any order. Inside them order counts, as it does to a server.
  static func matches(forTranslation expected: Value, _ actual: Value) -> Bool {
    func byKey(_ value: Value) -> Value {
      value.documentValue.map {
        .document(Document($0.sorted { $0.key < $1.key }.map { ($0.key, $0.value) }))
      } ?? value
    }
    return byKey(expected).withPacked { expected in byKey(actual).withPacked { isClose(expected, $0) } }
  }

  /// The items of the list `a` that `b` lacks, counting repeats.
  static func items(of a: Value, missingFrom b: Value) -> [Value] {
    var others = (sorted(b).arrayValue ?? [])[...]
    return (sorted(a).arrayValue ?? []).filter { item in
      others = others.drop { $0.order(to: item) < 0 }
      return others.first?.order(to: item) != 0 || others.popFirst() == nil
    }
  }

  private static func sorted(_ list: Value) -> Value {
    list.arrayValue.map { .array($0.sorted { $0.order(to: $1) < 0 }) } ?? list
  }

  private static func isClose(_ a: PackedValue, _ b: PackedValue) -> Bool {
    switch (a.kind, b.kind) {
    case (.array, .array): a.elements.elementsEqual(b.elements, by: isClose)
    case (.document, .document):
      a.fields.elementsEqual(b.fields) { $0.key.elementsEqual($1.key) && isClose($0.value, $1.value) }
    default: isCloseScalar(a, b)
    }
  }

  /// Only a double can have been rounded.
  private static func isCloseScalar(_ a: PackedValue, _ b: PackedValue) -> Bool {
    if a.kind == .double || b.kind == .double, let x = a.number, let y = b.number, x.isFinite, y.isFinite {
      return abs(x - y) <= relativeTolerance * max(abs(x), abs(y))
    }
    return Value(copying: a).order(to: Value(copying: b)) == 0
  }
}
