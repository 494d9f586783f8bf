import GeoQuery

/// How far two results may differ and still be the same.
struct Tolerance {
  /// In radians or flat degrees: about 0.06 mm.
  private static let angle = 1e-11

  private let allowance: Double
  /// Whether `5` differs from `5.0`.
  var comparesTypes = false
  /// Whether a double may differ in its last digits. Those of a group's total depend on a server's plan.
  var allowsRounding = false

  /// The tolerance in the unit in which `near` reports its distances.
  init(for near: Near?, multiplier: Double = 1) {
    let unit = near?.spelling == .pair ? 1 : Distance.Unit.mongoMeters.perRadian
    allowance = near == nil ? 0 : Self.angle * unit * max(1, multiplier)
  }

  func equates(_ a: Value, _ b: Value) -> Bool {
    switch (a, b) {
    case (.array(let mine), .array(let theirs)): mine.elementsEqual(theirs, by: equates)
    case (.document(let mine), .document(let theirs)):
      mine.elementsEqual(theirs) { $0.key.isBytewiseEqual(to: $1.key) && equates($0.value, $1.value) }
    case (.double(let mine), .double(let theirs))
    where abs(mine - theirs) <= max(allowance, allowsRounding ? 64 * mine.ulp : 0): true
    default: a.order(to: b) == 0 && (!comparesTypes || a.withPacked(\.kind) == b.withPacked(\.kind))
    }
  }

  func equatesInAnyOrder(_ mine: [Value], _ theirs: [Value]) -> Bool {
    var rest = mine
    return mine.count == theirs.count
      && theirs.allSatisfy { value in
        rest.firstIndex { equates($0, value) }.map { rest.remove(at: $0) } != nil
      }
  }
}
