/// The values of a list, each once by MongoDB's equality, so that a look-up does not walk the list.
struct ValueSet: @unchecked Sendable {
  private let owner: OwnedValue
  /// In the order of their digests. The values point into `owner`.
  let members: [(digest: UInt64, value: PackedValue)]
  /// A bit for the rank of each member's kind.
  private let ranks: UInt16

  init(_ values: [Value]) {
    owner = OwnedValue(.array(values))
    var members = owner.packed.elements.map { (digest: $0.digest, value: $0) }
    members.sort { $0.digest != $1.digest ? $0.digest < $1.digest : $0.value.order(to: $1.value) < 0 }
    var previous: PackedValue?
    members.removeAll { member in
      defer { previous = member.value }
      return previous?.order(to: member.value) == 0
    }
    self.members = members
    ranks = members.reduce(0) { $0 | 1 << $1.value.kind.rank }
  }

  @inline(__always)
  func hasMember(rankedAs kind: PackedValue.Kind) -> Bool { ranks &>> kind.rank & 1 == 1 }

  func contains(_ value: PackedValue) -> Bool {
    guard hasMember(rankedAs: value.kind) else { return false }
    let digest = value.digest
    var index = members.indices.partitionPoint { members[$0].digest < digest }
    while index < members.count, members[index].digest == digest {
      if members[index].value.order(to: value) == 0 { return true }
      index += 1
    }
    return false
  }
}

extension Range<Int> {
  /// The first number for which `isBefore` is false, by binary search. It must be true only for earlier ones.
  @inline(__always)
  func partitionPoint(where isBefore: (Int) -> Bool) -> Int {
    var (low, high) = (lowerBound, upperBound)
    while low < high {
      let middle = low &+ (high &- low) >> 1
      if isBefore(middle) { low = middle &+ 1 } else { high = middle }
    }
    return low
  }
}
