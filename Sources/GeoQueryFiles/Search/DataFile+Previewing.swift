import GeoQuery

extension DataFile: PreviewingBackend {
  package func previewing() throws(QueryError) -> any SearchBackend { try preview() }

  package var storesPointersAsIDs: Bool { parseForm == .dashboardTable }
}
