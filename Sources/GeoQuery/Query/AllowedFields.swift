/// The paths that a policy's `fields` allows, each with what lies under it. `_id` is always among them.
struct AllowedFields: Hashable, Sendable {
  /// In the order written, without `_id` and without any path that another one covers.
  private(set) var paths: [FieldPath] = []
  private var allowed: Set<[UInt8]>
  /// The paths that are hidden themselves but lead to an allowed one.
  private var parents: Set<[UInt8]> = []
  private let longest: Int

  init(_ listed: [FieldPath]) {
    allowed = Set(([.id] + listed).map { Array($0.text.utf8) })
    longest = allowed.reduce(0) { max($0, $1.count) }
    var kept: Set<FieldPath> = [.id]
    for path in listed {
      let bytes = Array(path.text.utf8)
      let above = bytes.indices.filter { bytes[$0] == UInt8(ascii: ".") }.map { Array(bytes[..<$0]) }
      guard !above.contains(where: allowed.contains), kept.insert(path).inserted else { continue }
      paths.append(path)
      parents.formUnion(above)
    }
  }

  enum Access {
    case allowed, hidden
    /// Hidden, but an allowed path lies under it.
    case parent
  }

  func access(to place: FieldPlace) -> Access {
    var prefix: [UInt8] = []
    prefix.reserveCapacity(min(longest + 2, 64))
    for (depth, segment) in place.segments.enumerated() {
      if depth > 0 {
        if allowed.contains(prefix) { return .allowed }
        // Inside $elemMatch a number is a position in each element, which the same number outside is not.
        if segment.text.utf8.first?.isDigit == true { return .hidden }
        prefix.append(UInt8(ascii: "."))
      }
      for byte in segment.text.utf8 {
        if byte == UInt8(ascii: "."), allowed.contains(prefix) { return .allowed }
        if prefix.count > longest { return .hidden }
        prefix.append(byte)
      }
    }
    return allowed.contains(prefix) ? .allowed : parents.contains(prefix) ? .parent : .hidden
  }

  func allows(_ path: FieldPath) -> Bool { access(to: FieldPlace(path)) == .allowed }

  func intersection(_ other: AllowedFields) -> AllowedFields {
    AllowedFields(paths.filter(other.allows) + other.paths.filter(allows))
  }
}
