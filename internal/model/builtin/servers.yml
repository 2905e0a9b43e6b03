# Routers, buses, and the servers in which a runtime enforces its rules.
version: 1
models:
  # A function that a library hands a request or a connection is a handler.
  - packages: &routers [github.com/gin-gonic/gin, github.com/labstack/echo, github.com/gofiber/fiber, github.com/valyala/fasthttp]
    symbols: [Context, Ctx, RequestCtx]
    class: request
  - packages: [github.com/gin-gonic/gin, github.com/labstack/echo, github.com/gofiber/fiber, github.com/julienschmidt/httprouter]
    symbols: [Context.Param, Context.Query, Context.DefaultQuery, Context.GetQuery, Context.QueryArray, Context.QueryParam, Context.PostForm, Context.DefaultPostForm, Context.GetPostForm,
      Context.FormValue, Context.GetHeader, Ctx.Params, Ctx.Query, Ctx.FormValue, Ctx.Get, Params.ByName]
    effect: input
    key: arg0
  - {packages: [github.com/go-chi/chi], symbols: [URLParam, URLParamFromCtx], effect: input, key: arg1}
  - packages: [github.com/gin-gonic/gin, github.com/labstack/echo, github.com/gofiber/fiber]
    symbols: [Context.Bind, Context.BindJSON, Context.BindXML, Context.BindYAML, Context.BindTOML, Context.BindQuery, Context.BindUri, Context.BindHeader, Context.BindWith,
      Context.MustBindWith, Context.ShouldBind, Context.ShouldBindJSON, Context.ShouldBindXML, Context.ShouldBindYAML, Context.ShouldBindTOML, Context.ShouldBindQuery,
      Context.ShouldBindUri, Context.ShouldBindHeader, Context.ShouldBindWith, Context.ShouldBindBodyWith, Context.ShouldBindBodyWithJSON,
      Context.ShouldBindBodyWithXML, Context.ShouldBindBodyWithYAML, Context.ShouldBindBodyWithTOML, Context.ShouldBindBodyWithPlain, Context.ShouldBindPlain, Context.BindPlain, Ctx.BodyParser, Ctx.QueryParser]
    effect: decode
    subject: arg0
    derived: [recv -> arg0]
  - {packages: *routers, symbols: [Context.ClientIP, Context.RemoteIP, Context.RealIP, Ctx.IP, RequestCtx.RemoteIP, RequestCtx.RemoteAddr], source: inbound}
  # These only run a function that adds routes.
  - {packages: [github.com/go-chi/chi, github.com/gofiber/fiber], symbols: [Mux.Route, Mux.Group, Router.Route, App.Route], callbacks: now}

  - packages: [github.com/godbus/dbus]
    symbols: [Conn.Export, Conn.ExportAll, Conn.ExportWithMap, Conn.ExportSubtree, Conn.ExportSubtreeWithMap]
    effect: serve
    subject: arg0
  - {packages: [github.com/godbus/dbus], symbols: [Conn.ExportMethodTable, Conn.ExportSubtreeMethodTable], callbacks: later}
  - {packages: [github.com/godbus/dbus], symbols: [Call.Store], derived: ["recv -> arg0[]"]}

  # DNS. The codes are NXDOMAIN, 3, and REFUSED, 5.
  - {packages: &dns [github.com/miekg/dns], symbols: [ResponseWriter], class: connection}
  - {packages: *dns, symbols: [ResponseWriter.RemoteAddr], source: inbound}
  - {packages: *dns, symbols: [Msg.SetRcode], when: [{operand: arg1, is: [3, 5]}], effect: refuse}
  - {packages: *dns, symbols: [MsgHdr.Rcode], when: [{operand: arg0, is: [3, 5]}], effect: refuse}
  - {packages: [golang.org/x/net/dns/dnsmessage], symbols: [Name.String], source: destination}
  - {packages: [golang.org/x/net/dns/dnsmessage], symbols: [Header.RCode], when: [{operand: arg0, is: [3, 5]}], effect: refuse}
  - {packages: [github.com/google/gopacket/layers, github.com/gopacket/gopacket/layers], symbols: [DNS.ResponseCode], when: [{operand: arg0, is: [3, 5]}], effect: refuse}

  # A network stack in user space. For a forwarder, the local end is the one that the tool dialled.
  - {packages: &netstack [gvisor.dev/gvisor/pkg/tcpip/transport/tcp, gvisor.dev/gvisor/pkg/tcpip/transport/udp], symbols: [ForwarderRequest], class: request}
  - {packages: *netstack, symbols: [NewForwarder], callbacks: later}
  - {packages: [gvisor.dev/gvisor/pkg/tcpip/transport/tcp], symbols: [ForwarderRequest.Complete], when: [{operand: arg0, is: [1]}], effect: refuse}
  - {packages: [gvisor.dev/gvisor/pkg/tcpip/stack], symbols: [TransportEndpointID.LocalAddress, TransportEndpointID.LocalPort], source: destination}
  - {packages: [gvisor.dev/gvisor/pkg/tcpip/stack], symbols: [TransportEndpointID.RemoteAddress], source: inbound}

  # SOCKS.
  - {packages: &socks [github.com/things-go/go-socks5, github.com/armon/go-socks5], symbols: [NewServer, New], effect: proxy}
  - {packages: *socks, symbols: [Request], class: request}
  - {packages: *socks, symbols: [Request.RemoteAddr], source: inbound}
  - {packages: *socks, symbols: [Request.DestAddr, Request.RawDestAddr], source: destination}
  - {packages: [github.com/things-go/go-socks5/statute, github.com/armon/go-socks5], symbols: [AddrSpec.FQDN, AddrSpec.IP, AddrSpec.Port], source: destination}
