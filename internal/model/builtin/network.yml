# Destinations, the calls that reach them, and the calls that bring requests in.
version: 1
models:
  - packages: [net, net/netip, syscall, golang.org/x/sys/unix]
    symbols: [IP, IPNet, Prefix, TCPAddr, UDPAddr, Addr, AddrPort, SockaddrInet4, SockaddrInet6, RawSockaddrInet4, RawSockaddrInet6]
    source: destination
  - {packages: [net/url], symbols: [URL.Hostname, URL.Host, URL.Port, URL.String], source: destination}
  - {packages: [net, net/http], symbols: [SplitHostPort, Request.Host], source: destination}
  - {packages: [crypto/tls], symbols: [ClientHelloInfo.ServerName], source: destination}
  - {packages: [github.com/miekg/dns, golang.org/x/net/dns/dnsmessage], symbols: [Question.Name], source: destination}
  - {packages: [net, net/http], symbols: [Conn.RemoteAddr, Conn.LocalAddr, Listener.Addr, conn.RemoteAddr, Request.RemoteAddr, Request.Referer], source: inbound}
  - packages: [net, github.com/miekg/dns]
    symbols: [LookupIP, LookupHost, Resolver.LookupIP, Resolver.LookupHost, Resolver.LookupIPAddr, Resolver.LookupNetIP, A.A, AAAA.AAAA]
    source: resolved

  - {packages: &layers [github.com/google/gopacket/layers, github.com/gopacket/gopacket/layers], symbols: [DNSResourceRecord.IP], source: resolved}
  - {packages: *layers, symbols: [DNSQuestion.Name, TCP.DstPort, UDP.DstPort], source: destination}

  - {packages: [net/netip], symbols: [Addr, AddrPort, Prefix], class: immutable}
  - {packages: [net, crypto/tls, net/http], symbols: [Conn, TCPConn, UnixConn, ResponseWriter], class: connection}
  - {packages: [net/http], symbols: [Request], class: request}
  - {packages: [net/http], symbols: [Handler, HandlerFunc, ServeMux], class: handler}

  - {packages: [net, crypto/tls], symbols: [Dial, DialTimeout, Dialer.Dial], effect: egress, data: [arg1]}
  - {packages: [net, crypto/tls], symbols: [Dialer.DialContext, DialTCP, DialUDP, DialIP, DialWithDialer], effect: egress, data: [arg2]}
  - {packages: [net], symbols: [Dialer.DialTCP, Dialer.DialUDP, Dialer.DialIP], effect: egress, data: [arg3]}
  - {packages: [net], symbols: [UDPConn.WriteTo, UDPConn.WriteToUDP, UDPConn.WriteToUDPAddrPort, PacketConn.WriteTo], effect: egress, data: [arg1]}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Connect], effect: egress, data: [arg1]}
  - packages: [net/http]
    symbols: [Get, Head, Post, PostForm, Client.Get, Client.Head, Client.Post, Client.PostForm, Client.Do, RoundTripper.RoundTrip, Transport.RoundTrip]
    effect: egress
    data: [arg0]
  - {packages: [net/http], symbols: [Handler.ServeHTTP], effect: forward, data: [arg1]}
  - {packages: [github.com/miekg/dns], symbols: [Exchange, Client.Exchange, Client.ExchangeWithConn], effect: egress, data: [arg0]}
  - {packages: [github.com/miekg/dns], symbols: [ExchangeContext, ExchangeConn, Client.ExchangeContext, Client.ExchangeWithConnContext], effect: egress, data: [arg1]}
  - {packages: [github.com/miekg/dns], symbols: [Transfer.In], effect: egress, data: [arg1]}
  # A function in one of these fields is asked before each dial or redirect, and refuses by returning an error.
  - {packages: [net, net/http], symbols: [Dialer.Control, Dialer.ControlContext, Client.CheckRedirect], effect: dial-hook}
  - packages: [net]
    symbols: [Dial, DialTimeout, DialTCP, DialUDP, DialIP, UDPConn.WriteTo, UDPConn.WriteToUDP, UDPConn.WriteToUDPAddrPort, PacketConn.WriteTo]
    effect: direct
  - {packages: [crypto/tls], symbols: [Dial], effect: direct}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Connect], effect: direct}
  - {packages: [net/http/httputil], symbols: [ReverseProxy.ServeHTTP], effect: egress, data: [arg1]}
  - {packages: [net/http], symbols: [Error], when: [{operand: arg2, is: [403, 451]}], effect: refuse}
  - {packages: [net/http], symbols: [ResponseWriter.WriteHeader], when: [{operand: arg0, is: [403, 451]}], effect: refuse}

  - {packages: [net/http, net/url], symbols: [Request.FormValue, Request.PostFormValue, Request.PathValue, Header.Get, Values.Get], effect: input, key: arg0}
  - {packages: [net/textproto], symbols: [MIMEHeader.Get], effect: input, key: arg0}
  - {packages: [net/http], symbols: [Request.WithContext, Request.Clone], same: [recv -> result]}
  - {packages: [net/rpc], symbols: [Register, Server.Register], effect: serve, subject: arg0}
  - {packages: [net/rpc, google.golang.org/grpc], symbols: [RegisterName, Server.RegisterName, Server.RegisterService, ServiceRegistrar.RegisterService], effect: serve, subject: arg1}

  - packages: [net, github.com/gorilla/websocket, github.com/coder/websocket, github.com/cilium/ebpf/ringbuf, github.com/cilium/ebpf/perf]
    symbols: [Listener.Accept, UnixListener.Accept, UnixListener.AcceptUnix, TCPListener.Accept, TCPListener.AcceptTCP, PacketConn.ReadFrom, UDPConn.ReadFrom,
      UDPConn.ReadFromUDP, UnixConn.ReadMsgUnix, UDPConn.ReadFromUDPAddrPort, UDPConn.ReadMsgUDP, UnixConn.ReadFromUnix,
      Conn.ReadMessage, Conn.ReadJSON, Conn.NextReader, Conn.Reader, Reader.Read, Reader.ReadInto]
    effect: wait
  - {packages: [github.com/coder/websocket], symbols: [Conn.Read], effect: wait}
  - {packages: [github.com/coder/websocket/wsjson], symbols: [Read], effect: wait, derived: [arg1 -> arg2]}
  - {packages: [net], symbols: [Conn.Read, conn.Read], effect: wait, derived: [recv -> arg0]}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Accept, Accept4], effect: wait, source: fd}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [EpollWait, Poll, Recvmsg, Recvfrom], effect: wait}

  # Calls to a service, which may stand for a ledger.
  - {packages: [net/http], symbols: [Post, PostForm, Client.Post, Client.PostForm, Client.Do], effect: remote, data: [arg0...]}
  - {packages: [net/rpc, google.golang.org/grpc], symbols: [Client.Call, ClientConnInterface.Invoke, ClientConn.Invoke], effect: remote, data: [arg0...]}

  # A forward proxy exists to stand between clients and the network.
  - {packages: [github.com/elazarl/goproxy, github.com/stripe/goproxy], symbols: [NewProxyHttpServer], effect: proxy}
