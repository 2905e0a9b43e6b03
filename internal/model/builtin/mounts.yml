# The places that a sandbox or a container lets its tool write.
version: 1
models:
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Mount], effect: mount, subject: arg0, key: arg1, flags: arg3}
  - {packages: [golang.org/x/sys/unix], symbols: [MountSetattr], effect: mount, key: arg1, flags: arg3, flags-field: Attr_set, mask: 1}

  # The mask is LANDLOCK_ACCESS_FS_WRITE_FILE.
  - {packages: [github.com/landlock-lsm/go-landlock/landlock], symbols: [RWDirs, RWFiles], effect: writable, data: [arg0]}
  - {packages: [github.com/landlock-lsm/go-landlock/landlock], symbols: [PathAccess], effect: read-only, data: [arg1], flags: arg0, mask: 2}
  - packages: &landlock [golang.org/x/sys/unix, github.com/landlock-lsm/go-landlock/landlock/syscall]
    symbols: [LandlockPathBeneathAttr.Parent_fd, PathBeneathAttr.ParentFd]
    effect: mount-source
  - {packages: *landlock, symbols: [LandlockPathBeneathAttr.Allowed_access, PathBeneathAttr.AllowedAccess], effect: mount-options, mask: 2}

  # Podman and containerd describe mounts by the OCI's type.
  - packages: &engines [github.com/docker/docker/api/types/mount, github.com/moby/moby/api/types/mount, github.com/opencontainers/runtime-spec/specs-go]
    symbols: [Mount.Source]
    effect: mount-source
  - {packages: *engines, symbols: [Mount.Target, Mount.Destination], effect: mount-target}
  - {packages: *engines, symbols: [Mount.ReadOnly, Mount.Options], effect: mount-options}
  - {packages: [github.com/fsouza/go-dockerclient], symbols: [HostMount.Source], effect: mount-source}
  - {packages: [github.com/fsouza/go-dockerclient], symbols: [HostMount.Target], effect: mount-target}
  - {packages: [github.com/fsouza/go-dockerclient], symbols: [HostMount.ReadOnly], effect: mount-options}
  - {packages: [github.com/docker/docker/api/types/container, github.com/moby/moby/api/types/container, github.com/fsouza/go-dockerclient], symbols: [HostConfig.Binds], effect: volumes}
  - {packages: [github.com/docker/docker/api/types/container, github.com/moby/moby/api/types/container, github.com/fsouza/go-dockerclient], symbols: [HostConfig.NetworkMode, HostConfig.Privileged, HostConfig.CapAdd, HostConfig.SecurityOpt], effect: network}
  - {packages: &clients [github.com/docker/docker/client, github.com/moby/moby/client, github.com/fsouza/go-dockerclient], symbols: ["*.ContainerCreate", Client.CreateContainer], effect: guest}
  - {packages: *clients, symbols: ["*.ContainerStart", Client.StartContainer, Client.StartContainerWithContext], effect: run-guest}

  - {packages: [github.com/Code-Hex/vz], symbols: [NewSharedDirectory], effect: writable, data: [arg0], flags: arg1, mask: 1}
  - {packages: [github.com/Code-Hex/vz], symbols: [NewVirtualMachine], effect: guest}
  - {packages: [github.com/Code-Hex/vz], symbols: [VirtualMachine.Start], effect: run-guest}
