# frozen_string_literal: true

module Basalt
  # Commands that show, move, split, merge and maintain regions.
  module RegionCommands
    REGION_COLUMNS = %w[SERVER_NAME REGION_NAME START_KEY END_KEY SIZE REQ LOCALITY].freeze
    ENCODED_NAME = /\A(?:.*\.)?([0-9a-f]{32})\.?\z/mn

    def list_regions(name, options = {}, columns = REGION_COLUMNS)
      columns = Options.new(columns.to_h { |column| [column, true] }, REGION_COLUMNS).keys
      rows = select_regions(region_facts(name), Options.new(options || {}, Options::REGIONS))
      layout.grid(columns, rows.map { |facts| facts.values_at(*columns).map(&:to_s) })
      puts " #{rows.size} rows"
    end

    def locate_region(name, row)
      key = Text.bytes(row)
      location = locations(name).find { |candidate| candidate.get_region.contains_row(key) }
      raise Error, "Table #{name} has no region for that row just now.\nTry again." unless location

      region = location.get_region
      shown = "{ENCODED => #{region.encoded_name}, NAME => '#{region.region_name_as_string}', " \
              "STARTKEY => '#{layout.text(region.start_key)}', ENDKEY => '#{layout.text(region.end_key)}'}"
      layout.table(%w[HOST REGION], [[location.get_server_name&.host_and_port, shown]])
      layout.total(1)
      region.encoded_name
    end

    def split(table_or_region, row = nil)
      point = row.nil? ? [] : [Splits.parse(row)]
      on_table_or_region(table_or_region, :split, :split_region, *point)
    end

    def merge_region(first, *more)
      regions = [first, *more].flatten
      force = [true, false].include?(regions.last) && regions.pop
      raise Error, "A merge needs two regions or more.\nUse: #{Help.usage(:merge_region)}" if regions.size < 2

      admin.merge_regions(regions.map { |region| encoded_name(region) }.to_java(Java::byte[]), force)
    end

    def move(region, server = nil)
      server ? admin.move(encoded_name(region), live_server(server)) : admin.move(encoded_name(region))
    end

    def assign(region) = admin.assign(encoded_name(region))

    # HBase's second argument, force, has long done nothing.
    def unassign(region, _force = false) = admin.unassign(encoded_name(region))

    def flush(table_or_region) = on_table_or_region(table_or_region, :flush, :flush_region)

    def compact(table_or_region, family = nil)
      on_table_or_region(table_or_region, :compact, :compact_region, *[family].compact.map { |name| Text.bytes(name) })
    end

    def major_compact(table_or_region, family = nil)
      on_table_or_region(table_or_region, :major_compact, :major_compact_region, *[family].compact.map { |name| Text.bytes(name) })
    end

    def compaction_state(name) = printed(admin.get_compaction_state(table_name(name)).to_s)

    # HBase's 'force' balances despite regions in transition, which never hold Basalt's up.
    def balancer(force = nil)
      raise Error, "balancer takes nothing or 'force', not #{force.inspect}." unless [nil, 'force'].include?(force)

      printed(admin.balancer)
    end

    def balance_switch(on)
      admin.set_balancer_running(switch_position(on), true).tap { |was| puts "Previous balancer state : #{was}" }
    end

    def balancer_enabled = printed(admin.is_balancer_enabled)

    def splitormerge_switch(kind, on)
      printed(admin.public_send(split_switch?(kind) ? :split_switch : :merge_switch, switch_position(on), true))
    end

    def splitormerge_enabled(kind) = printed(split_switch?(kind) ? admin.is_split_enabled : admin.is_merge_enabled)

    private

    def switch_position(on) = Options.new({ 'SWITCH' => on.to_s }, %w[SWITCH]).boolean('SWITCH')

    def split_switch?(kind) = Options.new({ 'SWITCH' => kind.to_s }, %w[SWITCH]).choice('SWITCH', %w[SPLIT MERGE]) == 'SPLIT'

    def encoded_name(region)
      encoded = region.to_s.b[ENCODED_NAME, 1]
      raise Error, "#{region.inspect} is not a region's name.\nUse list_regions 'TABLE' to see the regions." unless encoded

      encoded.to_java_bytes
    end

    # A table could be called by 32 hex digits too, so it has the first claim on such a name.
    def on_table_or_region(target, on_table, on_region, *arguments)
      text = target.to_s.b
      region = text.include?(',') || (text.match?(/\A[0-9a-f]{32}\z/) && !admin.table_exists(table_name(target)))
      admin.public_send(region ? on_region : on_table, region ? encoded_name(target) : table_name(target), *arguments)
      nil
    end

    # Takes host:port or host,port as well as a full name with its start code.
    def live_server(name)
      servers = admin.get_cluster_status.servers.to_a
      servers.find { |server| "#{server.server_name},".start_with?("#{name.to_s.sub(/:(\d+)\z/, ',\1')},") } or
        raise Error, "Unknown server #{name}!\nThe live servers are #{servers.map(&:server_name).join(' ')}"
    end

    def region_facts(name)
      status = admin.get_cluster_status
      loads = status.servers.flat_map { |server| status.get_load(server).regions_load.values.to_a }
                    .to_h { |load| [String.from_java_bytes(load.get_name), load] }
      locations(name).map do |location|
        region = location.get_region
        load = loads[String.from_java_bytes(region.region_name)]
        REGION_COLUMNS.zip([location.get_server_name&.server_name, region.region_name_as_string,
                            layout.text(region.start_key), layout.text(region.end_key),
                            load&.getStorefileSizeMB, load&.requests_count, load&.data_locality]).to_h
      end
    end

    def select_regions(regions, options)
      options.string('SERVER_NAME') { |pattern| regions.select! { |facts| facts['SERVER_NAME'].to_s.match?(pattern) } }
      options.value('LOCALITY_THRESHOLD') { |most| regions.select! { |facts| facts['LOCALITY'].to_f <= Float(most) } }
      regions
    end
  end
end
