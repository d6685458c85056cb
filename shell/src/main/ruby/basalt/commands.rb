# frozen_string_literal: true

%w[tables rows namespaces regions snapshots grants general].each { |group| require "basalt/commands/#{group}" }

module Basalt
  # The commands, and the one connection that they share. Each public method of a group is one.
  class Commands
    GROUPS = [TableCommands, RowCommands, NamespaceCommands, RegionCommands, SnapshotCommands,
              GrantCommands, GeneralCommands].freeze
    include(*GROUPS)

    def self.names = GROUPS.flat_map { |group| group.public_instance_methods(false) }.sort

    attr_writer :input, :workspace

    def initialize(settings, layout)
      @settings = settings
      @layout = layout
      @lock = Mutex.new
    end

    # Opened on first use, so that the prompt and help need no cluster.
    def connection
      @lock.synchronize { @connection ||= Client::ConnectionFactory.createConnection(@settings.entrySet) }
    end

    def close = @connection&.close

    def admin = connection.get_admin

    def table(name) = connection.get_table(table_name(name))

    def table_names = admin.list_table_names.map(&:name_as_string)

    def family_names(name) = descriptor(name).families.map(&:name_as_string)

    def namespace_names = admin.list_namespace_descriptors.map(&:get_name)

    private

    attr_reader :layout

    def table_name(name)
      unless name.respond_to?(:to_str) || name.is_a?(Symbol)
        raise Error, "Expected a table name in quotes, but got #{name.inspect}."
      end

      Client::TableName.valueOf(name.is_a?(Symbol) ? name.to_s : name.to_str)
    end

    def descriptor(name) = admin.get_table_descriptor(table_name(name))

    def locations(name) = connection.get_region_locator(table_name(name)).get_all_region_locations.to_a

    # A pattern must match a whole name, as in HBase.
    def matching(names, pattern)
      whole = Regexp.new("\\A(?:#{pattern})\\z")
      names.grep(whole)
    rescue RegexpError
      raise Error, "#{pattern.inspect} is not a regular expression.\nFor names that start with t, use 't.*'."
    end

    # Prints names under a heading, counts them, and returns them.
    def listed(heading, names)
      layout.table([heading], names)
      layout.total(names.size)
      names
    end

    # Errors are explained as being about a command's first argument, unless it says otherwise here.
    def about_table(name)
      yield
    rescue Client::TableNotFoundException, Client::TableExistsException, Client::TableNotDisabledException,
           Client::NamespaceNotFoundException, Client::NoSuchColumnFamilyException => e
      raise Error, Explanation.of_command(e, nil, [name.to_s.delete_prefix('@')], self)
    end

    def confirmed?(question) = @input.answer("\n#{question} (y/n)?").to_s.strip.match?(/\Ay(es)?\z/i)

    def printed(value)
      puts value
      value
    end
  end
end
