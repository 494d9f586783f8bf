import LibC

extension Gateway {
  /// An IP address, or a range of them: `10.0.0.1`, `10.0.0.0/8`, `::1`.
  public struct AddressRange: Hashable, Sendable, LosslessStringConvertible {
    /// The text that it was read from.
    public let description: String
    /// In IPv6's form, where an IPv4 address is `::ffff:a.b.c.d`.
    private let address: UInt128
    private let prefixLength: Int

    /// This machine.
    public static var loopback: [AddressRange] { ["127.0.0.0/8", "::1"].compactMap(AddressRange.init) }

    /// Every address of both families.
    public static var anywhere: [AddressRange] { ["0.0.0.0/0", "::/0"].compactMap(AddressRange.init) }

    /// Reads an address or a range. As in Parse Server, `0.0.0.0` stands for every IPv4 address, and `::` for every
    /// IPv6 address.
    public init?(_ text: String) {
      let parts = text.split(separator: "/", omittingEmptySubsequences: false).map(String.init)
      guard parts.count <= 2, let (address, width) = Self.address(parts[0]),
        let length = parts.count == 2 ? Int(parts[1]) : text == "0.0.0.0" || address == 0 ? 0 : width,
        (0...width).contains(length)
      else { return nil }
      (description, self.address, prefixLength) = (text, address, 128 - width + length)
    }

    func contains(_ text: String) -> Bool {
      guard let bits = Self.address(text)?.bits else { return false }
      let isIPv4 = bits >> 32 == 0xFFFF
      return (bits ^ address).leadingZeroBitCount >= prefixLength && (!isIPv4 || prefixLength >= 96)
    }

    private static func address(_ text: String) -> (bits: UInt128, width: Int)? {
      var (four, six) = (UInt32.zero, UInt128.zero)
      if inet_pton(AF_INET, text, &four) == 1 { return (0xFFFF << 32 | UInt128(four.bigEndian), 32) }
      return inet_pton(AF_INET6, text, &six) == 1 ? (six.bigEndian, 128) : nil
    }
  }
}
