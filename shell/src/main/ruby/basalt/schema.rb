# frozen_string_literal: true

module Basalt
  # Applies the arguments of create or alter to a table descriptor, in memory. Every argument is
  # checked before anything is sent, and the server then makes all the changes at once.
  class Schema
    attr_reader :descriptor, :splits

    def initialize(descriptor)
      @descriptor = descriptor
      @splits = []
    end

    def create(arguments)
      split_options = {}
      each_hash(arguments) do |hash|
        split_options.merge!(hash.slice(*Options::SPLITS))
        Options.new(hash, Options::FAMILY | Options::TABLE | Options::SPLITS).choice('METHOD', %w[table_att])
        raise Error, "Family #{hash['NAME']} is given twice.\nPut all its settings in one hash." if hash['NAME'] && family(hash['NAME'])

        set(hash.except('METHOD', *Options::SPLITS))
      end
      raise Error, "A table needs a column family.\nUse: create '#{name}', 'cf'" if descriptor.families.empty?

      @splits = Splits.from(Options.new(split_options, Options::SPLITS))
      self
    end

    def alter(arguments)
      raise Error, "Nothing to change.\nUse: #{Help.usage(:alter)}" if arguments.flatten.empty?

      each_hash(arguments) do |hash|
        hash = hash.except('DELETE').merge('NAME' => hash['DELETE'], 'METHOD' => 'delete') if hash.key?('DELETE')
        options = Options.new(hash, Options::FAMILY | Options::TABLE)
        method = options.choice('METHOD', %w[delete table_att table_att_unset table_conf_unset])
        if method.nil? || method == 'table_att'
          set(hash.except('METHOD'))
        else
          remove(method, Options.new(hash, %w[METHOD NAME])['NAME'])
        end
      end
      self
    end

    private

    def name = descriptor.name_as_string

    def family(name) = descriptor.get_family(Text.bytes(name))

    def each_hash(arguments)
      arguments.flatten.each do |argument|
        hash = Options.normalize(argument.is_a?(Hash) ? argument : { 'NAME' => argument })
        raise Error, "Coprocessors are not supported.\nLeave COPROCESSOR out." if hash.key?('COPROCESSOR')

        yield hash
      end
    end

    # A hash with a NAME describes that family; the table's own attributes may ride along.
    def set(hash)
      stray = (hash.keys & Options::FAMILY_ATTRIBUTES.keys).first unless hash['NAME']
      raise Error, "#{stray} belongs to a column family.\nName it: {NAME => 'cf', #{stray} => #{hash[stray].inspect}}" if stray

      options = Options.new(hash, Options::FAMILY | Options::TABLE)
      set_attributes(descriptor, options, Options::TABLE_ATTRIBUTES)
      return set_free_form(descriptor, options) unless options.key?('NAME')

      existing = family(options['NAME'])
      changed = Client::HColumnDescriptor.new(existing || options.bytes('NAME'))
      set_attributes(changed, options, Options::FAMILY_ATTRIBUTES)
      set_free_form(changed, options)
      existing ? descriptor.modify_family(changed) : descriptor.add_family(changed)
    end

    def set_attributes(target, options, types)
      types.slice(*options.keys).each do |key, type|
        value = type.is_a?(Array) ? options.choice(key, type) : options.public_send(type, key)
        target.set_value(key, value&.to_s)
      end
    end

    # An empty or nil value removes its key.
    def set_free_form(target, options)
      { 'METADATA' => :set_value, 'CONFIGURATION' => :set_configuration }.each do |option, setter|
        options.pairs(option)&.each do |key, value|
          target.public_send(setter, key.to_s, value.to_s.empty? ? nil : value.to_s)
        end
      end
    end

    def remove(method, names)
      raise Error, "METHOD => '#{method}' needs a NAME to remove." if Array(names).empty?

      Array(names).map(&:to_s).each { |key| method == 'delete' ? remove_family(key) : unset(key) }
    end

    def remove_family(key)
      raise Error, Explanation.unknown_family(key, name, descriptor.families.map(&:name_as_string)) unless family(key)

      descriptor.remove_family(Text.bytes(key))
    end

    # HBase keeps a table's attributes and its configuration in one map, so either method takes both.
    def unset(key)
      unless descriptor.get_value(key) || descriptor.configuration[key]
        raise Error, "Table #{name} has no attribute #{key}.\nSee: describe '#{name}'"
      end

      descriptor.set_value(key, nil)
      descriptor.set_configuration(key, nil)
    end
  end
end
