// Bundled, and run in the browser: a gRPC-Web client made from the descriptors of proto/.

import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";

window.connect = (baseUrl, descriptors) => {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, new Uint8Array(descriptors)));
  window.speller = createClient(registry.getService("spelld.v1.SpellerService"), createGrpcWebTransport({ baseUrl }));
};
