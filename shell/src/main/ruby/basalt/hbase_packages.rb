# frozen_string_literal: true

module Basalt
  # Scripts for HBase's shell name its Java classes: org.apache.hadoop.hbase.util.Bytes, filters and
  # so on. Our client has classes of the same simple names, so those are handed out instead.
  module HbasePackages
    PREFIX = /\Aorg\.apache\.hadoop\.hbase\.(?:client\.|util\.|io\.compress\.|regionserver\.)?/

    def self.translate(name) = name.sub(PREFIX, 'io.basaltdb.client.')

    # Stands for a package under org.apache.hadoop.hbase.
    class Package < BasicObject
      def initialize(name)
        @name = name
      end

      def inspect = @name

      def method_missing(member)
        name = "#{@name}.#{member}"
        member.match?(/\A[A-Z]/) ? ::JavaUtilities.get_proxy_class(HbasePackages.translate(name)) : Package.new(name)
      end
    end

    # Adds the quoted form, and the short name that newer JRuby has dropped.
    module Import
      private

      def java_import(*classes, &rename)
        super(*classes.flatten.map { |name| name.is_a?(String) ? HbasePackages.translate(name) : name }, &rename)
      end

      def import(...) = java_import(...)
    end
    Object.prepend(Import)

    class << Java::OrgApacheHadoop
      def hbase = Package.new('org.apache.hadoop.hbase')
    end
  end
end
