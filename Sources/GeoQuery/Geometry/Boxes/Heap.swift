/// A binary heap with the greatest element on top.
struct Heap<Element: Comparable> {
  /// In no useful order, but for the first.
  private(set) var elements: [Element] = []

  /// An array in falling order is a heap too, and for a few elements the quicker one to keep.
  private let staysSorted: Bool

  init(capacity: Int, staysSorted: Bool = false) {
    self.staysSorted = staysSorted
    elements.reserveCapacity(capacity)
  }

  @inline(__always)
  mutating func insert(_ element: Element) {
    elements.append(element)
    let shift = staysSorted ? 0 : 1
    elements.withUnsafeMutableBufferPointer { elements in
      var index = elements.count &- 1
      while index > 0, elements[(index &- 1) &>> shift] < element {
        elements[index] = elements[(index &- 1) &>> shift]
        index = (index &- 1) &>> shift
      }
      elements[index] = element
    }
  }

  /// For a heap whose greatest element is never asked for.
  @inline(__always)
  mutating func appendOutOfOrder(_ element: Element) { elements.append(element) }

  /// The heap must not be empty.
  @inline(__always)
  mutating func replaceGreatest(with element: Element) {
    let staysSorted = staysSorted
    elements.withUnsafeMutableBufferPointer { elements in
      var (index, child) = (0, 1)
      while child < elements.count {
        if !staysSorted, child &+ 1 < elements.count {
          child &+= elements[child] < elements[child &+ 1] ? 1 : 0
        }
        guard element < elements[child] else { break }
        elements[index] = elements[child]
        (index, child) = (child, (staysSorted ? child : 2 &* child) &+ 1)
      }
      elements[index] = element
    }
  }

  /// Empties the heap, and returns its ``elements``.
  mutating func removeAll() -> [Element] { exchange(&elements, with: []) }

  @inline(__always)
  mutating func removeGreatest() -> Element? {
    guard let last = elements.popLast() else { return nil }
    guard let greatest = elements.first else { return last }
    replaceGreatest(with: last)
    return greatest
  }
}
