extension Array where Element: Hashable {
  /// The first of each set of equal elements, in order.
  package var withoutRepeats: [Element] {
    guard count > 1 else { return self }
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
