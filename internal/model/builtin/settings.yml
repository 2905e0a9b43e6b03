# Encodings, and the loaders of settings.
version: 1
models:
  - {packages: &json [encoding/json, github.com/goccy/go-json], symbols: [Unmarshal], effect: decode, subject: arg1, tag: json, derived: [arg0 -> arg1]}
  - {packages: [sigs.k8s.io/yaml], symbols: [Unmarshal, UnmarshalStrict], effect: decode, subject: arg1, tag: json, derived: [arg0 -> arg1]}
  - {packages: &yaml [gopkg.in/yaml.v3, go.yaml.in/yaml, github.com/goccy/go-yaml], symbols: [Unmarshal, UnmarshalStrict, UnmarshalWithOptions],
      effect: decode, subject: arg1, tag: yaml, derived: [arg0 -> arg1]}
  - {packages: &toml [github.com/BurntSushi/toml, github.com/pelletier/go-toml], symbols: [Unmarshal], effect: decode, subject: arg1, tag: toml, derived: [arg0 -> arg1]}
  - {packages: [encoding/xml, google.golang.org/protobuf/proto], symbols: [Unmarshal], effect: decode, subject: arg1, derived: [arg0 -> arg1]}
  - {packages: *json, symbols: [Decoder.Decode], effect: decode, subject: arg0, tag: json, derived: [recv -> arg0]}
  - {packages: *yaml, symbols: [Decoder.Decode, Node.Decode], effect: decode, subject: arg0, tag: yaml, derived: [recv -> arg0]}
  - {packages: *toml, symbols: [Decoder.Decode], effect: decode, subject: arg0, tag: toml, derived: [recv -> arg0]}
  - {packages: [encoding/xml, encoding/gob], symbols: [Decoder.Decode], effect: decode, subject: arg0, derived: [recv -> arg0]}
  - packages: [encoding/json, encoding/xml, gopkg.in/yaml.v3, go.yaml.in/yaml, sigs.k8s.io/yaml, github.com/goccy/go-yaml, github.com/goccy/go-json,
      github.com/BurntSushi/toml, github.com/pelletier/go-toml, google.golang.org/protobuf/proto]
    symbols: [Marshal, MarshalIndent]
    effect: encode
    data: [arg0]
  - packages: &streams [encoding/json, encoding/xml, encoding/gob, gopkg.in/yaml.v3, go.yaml.in/yaml, github.com/goccy/go-yaml, github.com/goccy/go-json,
      github.com/BurntSushi/toml, github.com/pelletier/go-toml]
    symbols: [Encoder.Encode]
    effect: write
    subject: recv
    data: [arg0]
    derived: [arg0 -> recv]
  - {packages: *streams, symbols: [Encoder.Encode], effect: encode, data: [arg0]}
  - {packages: *streams, symbols: [NewEncoder, NewDecoder], same: [arg0 -> result]}
  - {packages: [github.com/BurntSushi/toml, github.com/go-viper/mapstructure], symbols: [Decode], effect: decode, subject: arg1, derived: [arg0 -> arg1]}
  - {packages: [github.com/BurntSushi/toml], symbols: [DecodeFile], effect: read-file, subject: arg0, derived: [arg0 -> arg1]}
  - {packages: [dario.cat/mergo], symbols: [Merge, MergeWithOverwrite], same: [arg1 -> arg0]}
  - {packages: [encoding/binary], symbols: [Read, Decode], effect: decode, subject: arg2, derived: [arg0 -> arg2]}
  - {packages: [fmt], symbols: [Fscan, Fscanln, Sscan, Sscanln], derived: ["arg0 -> arg1[]"]}
  - {packages: [fmt], symbols: [Fscanf, Sscanf], derived: ["arg0 -> arg2[]"]}

  - {packages: &flags [flag, github.com/spf13/pflag], symbols: [String, FlagSet.String], effect: default, key: arg0, data: [arg1]}
  - {packages: *flags, symbols: [StringVar, FlagSet.StringVar], effect: default, subject: arg0, key: arg1, data: [arg2]}
  - {packages: &pflag [github.com/spf13/pflag], symbols: [StringP, FlagSet.StringP, FlagSet.StringArrayP, FlagSet.StringSliceP], effect: default, key: arg0, data: [arg2]}
  - {packages: *pflag, symbols: [StringVarP, FlagSet.StringVarP, FlagSet.StringArrayVarP, FlagSet.StringSliceVarP], effect: default, subject: arg0, key: arg1, data: [arg3]}
  - {packages: *pflag, symbols: [FlagSet.StringArray, FlagSet.StringSlice], effect: default, key: arg0, data: [arg1]}
  - {packages: *pflag, symbols: [FlagSet.StringArrayVar, FlagSet.StringSliceVar], effect: default, subject: arg0, key: arg1, data: [arg2]}

  # Viper's functions work on an instance of its own.
  - {packages: &viper [github.com/spf13/viper], symbols: [SetConfigFile, Viper.SetConfigFile], effect: settings-file, subject: arg0}
  - {packages: *viper, symbols: [AddConfigPath, Viper.AddConfigPath], effect: settings-folder, subject: arg0}
  - {packages: *viper, symbols: [SetConfigName, Viper.SetConfigName], effect: settings-name, subject: arg0}
  - {packages: *viper, symbols: [ReadInConfig, Viper.ReadInConfig, MergeInConfig, Viper.MergeInConfig], effect: load-settings}
  - packages: *viper
    symbols: [Get, GetBool, GetInt, GetInt32, GetInt64, GetUint, GetUint16, GetUint32, GetIntSlice, GetString, GetStringSlice, GetStringMap, GetStringMapString, GetStringMapStringSlice,
      AllSettings, Sub, Unmarshal, UnmarshalExact, UnmarshalKey, Viper.AllSettings, Viper.Sub, Viper.Unmarshal, Viper.UnmarshalExact, Viper.UnmarshalKey]
    effect: setting
  - packages: *viper
    symbols: [Viper.Get, Viper.GetBool, Viper.GetInt, Viper.GetInt32, Viper.GetInt64, Viper.GetUint, Viper.GetUint16, Viper.GetUint32, Viper.GetIntSlice,
      Viper.GetString, Viper.GetStringSlice, Viper.GetStringMap, Viper.GetStringMapString, Viper.GetStringMapStringSlice]
    effect: setting
    same: ["recv[] -> result"]
    derived: [recv -> result]
  # These sync the file.
  - {packages: *viper, symbols: [Viper.WriteConfig, Viper.WriteConfigAs, Viper.SafeWriteConfig, Viper.SafeWriteConfigAs], effect: save-settings, data: [recv]}
  - {packages: *viper, symbols: [WriteConfig, WriteConfigAs, SafeWriteConfig, SafeWriteConfigAs], effect: save-settings}
  - {packages: *viper, symbols: [Set, SetDefault, Viper.Set, Viper.SetDefault], effect: put-setting, data: [arg0, arg1]}
  - {packages: *viper, symbols: [MergeConfig, MergeConfigMap, Viper.MergeConfig, Viper.MergeConfigMap], effect: put-setting, data: [arg0]}
  - {packages: *viper, symbols: [Unmarshal, UnmarshalExact], effect: decode, subject: arg0, derived: [arg1 -> arg0]}
  - {packages: *viper, symbols: [UnmarshalKey], effect: decode, subject: arg1, derived: [arg0 -> arg1]}
  - {packages: *viper, symbols: [Viper.Unmarshal, Viper.UnmarshalExact], effect: decode, subject: arg0, derived: [recv -> arg0]}
  - {packages: *viper, symbols: [Viper.ReadConfig, Viper.MergeConfig, Viper.MergeConfigMap], derived: [arg0 -> recv]}
  - {packages: *viper, symbols: [OnConfigChange, Viper.OnConfigChange], callbacks: later}

  - {packages: &koanf [github.com/knadh/koanf], symbols: [Koanf.Load, Koanf.Merge, Koanf.MergeAt], derived: [arg0 -> recv]}
  - {packages: [github.com/knadh/koanf/providers/file], symbols: [Provider], effect: open, subject: arg0}
  - {packages: [github.com/knadh/koanf/providers/file], symbols: [File.Watch], callbacks: later}
  - packages: *koanf
    symbols: [Koanf.Get, Koanf.Bool, Koanf.BoolMap, Koanf.Int, Koanf.Ints, Koanf.String, Koanf.Strings, Koanf.StringMap, Koanf.StringsMap,
      Koanf.MustBoolMap, Koanf.MustInt, Koanf.MustInts, Koanf.MustString, Koanf.MustStrings, Koanf.MustStringMap, Koanf.MustStringsMap]
    same: ["recv[] -> result"]
    derived: [recv -> result]
  - packages: &loaders [github.com/spf13/viper, github.com/knadh/koanf]
    symbols: [Viper.UnmarshalKey, Koanf.Unmarshal, Koanf.UnmarshalWithConf]
    effect: decode
    subject: arg1
    derived: [recv -> arg1]
  - {packages: *loaders, symbols: [Viper.Set, Viper.SetDefault, Koanf.Set], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - {packages: *koanf, symbols: [Koanf.Delete], effect: remove, subject: recv, key: arg0}
